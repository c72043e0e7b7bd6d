import { Option } from 'commander';
import { pino, type Logger } from 'pino';

export const logLevelOption = (): Option =>
  new Option('--log-level <level>', 'the least severe level to log')
    .choices(['debug', 'info', 'warn', 'error'])
    .default('info');

/** One JSON object a line, on standard error. */
export const createLog = (level: string): Logger =>
  pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
    },
    pino.destination(2),
  );
