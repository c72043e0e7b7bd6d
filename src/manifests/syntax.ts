/** A document as it is written: a tree whose nodes know where they start and end. */
import { COLLECTION_STYLE, EVENT_ID, getScalarValue, SCALAR_STYLE } from 'js-yaml';
import type { AliasEvent, Event, MappingEvent, ScalarEvent, SequenceEvent } from 'js-yaml';
import { eventsOf, SyntaxFault } from './parse.js';

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Scalar extends Span {
  readonly type: 'scalar';
  /** With quotes, escapes and folding undone. */
  readonly text: string;
  readonly style: 'plain' | 'quoted' | 'block';
  readonly tag: string | undefined;
}

export interface Collection extends Span {
  readonly type: 'map' | 'list';
  readonly isFlow: boolean;
  readonly entries: readonly Entry[];
}

interface Alias extends Span {
  readonly type: 'alias';
  readonly target: Node;
}

export type Node = Scalar | Collection | Alias;

/** A key with its value, or a list's item with its dash. */
export interface Entry {
  readonly start: number;
  readonly key: Node | undefined;
  readonly value: Node;
}

export const resolved = (node: Node): Scalar | Collection =>
  node.type === 'alias' ? resolved(node.target) : node;

/** Where kubectl stops reading: at a line of three dots. */
const DOCUMENT_END = /(?<=^|\n)\.\.\.(?=\s|$)/;

/**
 * The document's root, which is absent if it is empty, and the offset of any content after its end.
 * @throws SyntaxFault
 */
export function parseSyntax(text: string): { root: Node | undefined; ignoredAt: number | undefined } {
  const end = text.includes('...') ? text.search(DOCUMENT_END) : -1;
  const events = eventsOf(end < 0 ? text : text.slice(0, end));
  const rest = end < 0 ? text.length : skipBlanks(text, end + 3);
  return {
    root: events.length > 0 ? new TreeBuilder(text, events).node() : undefined,
    ignoredAt: rest < text.length ? rest : undefined,
  };
}

/** The offset of the next character that is neither blank, nor in a comment, nor one of `also`. */
function skipBlanks(text: string, from: number, also = ''): number {
  let at = from;
  for (let isComment = false; at < text.length; at++) {
    const character = text.charAt(at);
    isComment = character === '#' || (isComment && character !== '\n');
    if (!isComment && character > ' ' && !also.includes(character)) break;
  }
  return at;
}

/** The events say where content is, but not where dashes and closing brackets are; the text between them does. */
class TreeBuilder {
  private readonly anchors = new Map<string, Node>();
  private index = 1;
  /** The end of all that has been placed. */
  private cursor = 0;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  node(): Node {
    const event = this.events[this.index++] as AliasEvent | ScalarEvent | MappingEvent | SequenceEvent;
    if (event.type === EVENT_ID.ALIAS) return this.alias(event);
    this.cursor = Math.max(this.cursor, event.anchorEnd, event.tagEnd);
    const node = event.type === EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event);
    if (event.anchorStart >= 0) this.anchors.set(this.text.slice(event.anchorStart, event.anchorEnd), node);
    return node;
  }

  private alias({ anchorStart, anchorEnd }: AliasEvent): Alias {
    const [start, target] = [anchorStart - 1, this.anchors.get(this.text.slice(anchorStart, anchorEnd))];
    if (target) return { type: 'alias', start, end: (this.cursor = anchorEnd), target };
    throw new SyntaxFault(
      'this alias has no anchor before it in the document; quote a value that starts with *',
      start,
    );
  }

  private scalar(event: ScalarEvent): Scalar {
    const { valueStart, valueEnd, tagStart, tagEnd } = event;
    let [start, end] = valueStart < 0 ? [this.cursor, this.cursor] : [valueStart, valueEnd];
    let style: Scalar['style'] = 'plain';
    if (event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED) {
      [style, start, end] = ['quoted', start - 1, end + 1];
    } else if (event.style !== SCALAR_STYLE.PLAIN) {
      [style, start] = ['block', skipBlanks(this.text, this.cursor)];
      if (this.text[end - 1] === '\n') end -= this.text[end - 2] === '\r' ? 2 : 1;
    }
    this.cursor = end;
    const tag = tagStart < 0 ? undefined : this.text.slice(tagStart, tagEnd);
    return { type: 'scalar', start, end, text: getScalarValue(this.text, event), style, tag };
  }

  private collection(event: MappingEvent | SequenceEvent): Collection {
    const { start } = event;
    const type = event.type === EVENT_ID.MAPPING ? 'map' : 'list';
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    // A single pair in a flow list, as in `[a: b]`, has no braces of its own.
    const hasBrackets = isFlow && this.text[start] === (type === 'map' ? '{' : '[');
    this.cursor = start + Number(hasBrackets);
    const entries: Entry[] = [];
    while (this.events[this.index]?.type !== EVENT_ID.POP) {
      const entryStart = skipBlanks(this.text, this.cursor, ',');
      this.cursor = entryStart + Number(type === 'list' && !isFlow);
      const key = type === 'map' ? this.node() : undefined;
      if (key) this.pass(':');
      entries.push({ start: entryStart, key, value: this.node() });
    }
    this.index++;
    if (hasBrackets) this.pass(type === 'map' ? '}' : ']', ',');
    return { type, start, end: this.cursor, isFlow, entries };
  }

  private pass(character: string, over = ''): void {
    const at = skipBlanks(this.text, this.cursor, over);
    if (this.text[at] === character) this.cursor = at + 1;
  }
}
