import { levelOf, remarkable, type Level, type ObjectReport, type Reporter, type Result } from './results.js';
import { describeObject, describePlace, describeResult, describeSummary, printable } from './wording.js';

const STYLES = {
  error: '1;31',
  warning: '1;33',
  note: '1;36',
  fine: '1;32',
  added: '32',
  removed: '31',
  bold: '1',
  faint: '2',
};

export type Paint = (style: keyof typeof STYLES, text: string) => string;

/** Colour on a terminal, unless `NO_COLOR` or `FORCE_COLOR` says otherwise. */
export function paintFor({ isTTY = false }: { isTTY?: boolean }): Paint {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  const hasColour = FORCE_COLOR ? FORCE_COLOR !== '0' : isTTY && !NO_COLOR && TERM !== 'dumb';
  return (style, text) => (hasColour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
}

export function textReporter(paint: Paint): Reporter {
  return {
    object: (report) =>
      remarkable(report)
        .map((result) => headline(report, result, paint) + excerptOf(result, levelOf(result), paint))
        .join(''),
    end: (summary) =>
      `${paint(summary.denied + summary.unreadable > 0 ? 'error' : 'fine', describeSummary(summary))}\n`,
  };
}

function headline(report: ObjectReport, result: Result, paint: Paint): string {
  const place = printable(describePlace(report.file, result.position));
  const parts = [
    ...(place === '' ? [] : [paint('bold', place)]),
    paint(levelOf(result), result.outcome),
    printable(`${describeObject(report)}: ${describeResult(result)}`),
  ];
  return `${parts.join(': ')}\n`;
}

function excerptOf({ excerpt, position }: Result, level: Level, paint: Paint): string {
  if (!excerpt || !position) return '';
  const gutter = (label: string) => paint('faint', `${label.padStart(6)} | `);
  const text = excerpt.text.replaceAll('\t', ' ');
  const indent = ' '.repeat(printable(text.slice(0, excerpt.offset)).length);
  return `${gutter(String(position.line))}${printable(text)}\n${gutter('')}${indent}${paint(level, '^')}\n`;
}
