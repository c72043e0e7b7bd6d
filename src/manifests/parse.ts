/** YAML's grammar, through js-yaml, with the liberties that kubectl's older parser allows. */
import { EVENT_ID, parseEvents, YAMLException, type Event } from 'js-yaml';
import { MAX_DEPTH, MAX_DOCUMENT_LENGTH, TOO_DEEP } from './limits.js';
import { lineEndOf, lineStartOf } from './lines.js';

export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

const UNDER_INDENTED = 'deficient indentation';

/** Each repair parses the document again, so their number times its length has a bound. */
const REPAIR_BUDGET = 2 * MAX_DOCUMENT_LENGTH;

/** @throws SyntaxFault */
export function eventsOf(text: string): Event[] {
  if (text.length > MAX_DOCUMENT_LENGTH)
    throw new SyntaxFault(`the document is larger than ${MAX_DOCUMENT_LENGTH / 2 ** 20} MiB`, 0);
  if (text.startsWith('---')) throw new SyntaxFault("kubectl allows only a comment after '---'", 0);
  const directive = /^(?:[ \t]*(?:#.*)?\r?\n)*%/.exec(text);
  if (directive)
    throw new SyntaxFault('kubectl does not read YAML directives; remove this line', directive[0].length - 1);

  let [attempt, spent] = [text, 0];
  for (;;) {
    try {
      // The parser counts the scalar at the bottom, and a first key twice.
      const events = parseEvents(attempt, { maxDepth: MAX_DEPTH + 3 });
      if (attempt === text) return events;
      return events.map((event) => (event.type === EVENT_ID.SCALAR ? { ...event, fast: false } : event));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const at = error.mark?.position ?? 0;
      const next = (spent += text.length) < REPAIR_BUDGET ? repaired(attempt, error.reason, at) : attempt;
      if (next === attempt) throw faultOf(error.reason, at, text, attempt);
      attempt = next;
    }
  }
}

const blanked = (text: string, start: number, end: number) =>
  text.slice(0, start) + ' '.repeat(end - start) + text.slice(end);

/** A repair moves nothing, so that values and positions can still be taken from the text as written. */
function repaired(text: string, reason: string, at: number): string {
  // A comment may touch the quote or bracket before it.
  if (reason !== UNDER_INDENTED)
    return blanked(text, at, at + (/^#.*/.exec(text.slice(at))?.[0].length ?? 0));

  // Inside brackets or quotes a line may have tabs, and any indentation, so it is joined to the one before.
  const lineStart = lineStartOf(text, at);
  const before = text.slice(lineStart, at);
  if (before.includes('\t')) return text.slice(0, lineStart) + before.replaceAll('\t', ' ') + text.slice(at);
  if (lineStart === 0) return text;
  const previous = lineStartOf(text, lineStart - 1);
  const tokens = text
    .slice(previous, lineStart - 1)
    .matchAll(/"(?:[^"\\]|\\.)*"|\B'[^']*'|(?<!\S)#|\\?\r?$/g);
  const tail = [...tokens].find(([token]) => !/^["']/.test(token));
  return blanked(text, previous + (tail?.index ?? 0), lineStart);
}

function faultOf(reason: string, at: number, text: string, attempt: string): SyntaxFault {
  if (reason.startsWith('nesting exceeded')) return new SyntaxFault(TOO_DEEP, at);
  const joinedAt = lineStartOf(attempt, at);
  if (joinedAt < lineStartOf(text, at)) {
    const message =
      'not valid YAML: a bracket or a quote is left open; close it, and indent the lines inside it';
    return new SyntaxFault(message, joinedAt + text.slice(joinedAt).search(/\S/));
  }
  const space = /(?:^ *|[:-])\u00a0/m.exec(text.slice(0, lineEndOf(text, at)));
  if (space)
    return new SyntaxFault(
      'not valid YAML: this is a no-break space; type a plain one',
      space.index + space[0].length - 1,
    );
  // After a colon or a quote, the parser's messages repeat the source, which may be a secret.
  const cause = reason.replace(/(?:: | ").*/s, '');
  return new SyntaxFault(`not valid YAML: ${cause}`, Math.min(at, text.trimEnd().length));
}
