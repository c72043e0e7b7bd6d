import { Option } from 'commander';
import { pino, type DestinationStream, type Logger } from 'pino';

const BURST_MS = 20;

/** If nothing reads the log, lines past `maxLength` are dropped, so that writes to the cluster go on. */
const BUFFER = { minLength: 16_000, maxLength: 8 * 2 ** 20 };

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
    standardError(),
  );

/** A write for each line would cost a tenth of a busy server's time. The first of a burst goes out at once, the rest together. */
function standardError(): DestinationStream {
  const destination = pino.destination({ dest: 2, sync: false, ...BUFFER });
  let [isResting, hasLines] = [false, false];
  const flush = () => {
    [isResting, hasLines] = [hasLines, false];
    if (!isResting) return;
    destination.flush();
    setTimeout(flush, BURST_MS).unref();
  };
  return {
    write(line) {
      destination.write(line);
      hasLines = true;
      if (!isResting) flush();
    },
  };
}
