import type { Path } from '../json/path.js';
import type { Fault, Position } from '../policy/source.js';
import type { Chunk } from './split.js';
import { parseSyntax, resolved, type Entry, type Node } from './syntax.js';
import { isMerge, keyOf } from './yaml-value.js';

interface Layout {
  readonly document: Document;
  root?: Node | undefined;
  lineStarts?: readonly number[];
}

/** A syntax tree is many times the size of its text, so only the last one asked about is kept. */
let last: Layout | undefined;

const layoutOf = (document: Document): Layout => (last?.document === document ? last : (last = { document }));

/** One document of a file, which can say where each of its fields is written. */
export class Document {
  constructor(
    readonly file: string,
    readonly chunk: Chunk,
  ) {}

  get root(): Node | undefined {
    return (layoutOf(this).root ??= parseSyntax(this.chunk.text).root);
  }

  positionAt(offset: number): Position {
    const { text, firstLine, firstColumn } = this.chunk;
    if (offset === 0) return { line: firstLine, column: firstColumn };
    const starts = (layoutOf(this).lineStarts ??= [
      1 - firstColumn,
      ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
    ]);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { line: firstLine + low, column: offset - (starts[low] ?? 0) + 1 };
  }

  faultAt(offset: number, message: string): Fault {
    return { file: this.file, ...this.positionAt(offset), message };
  }

  /** The offset of a field's key, or of its nearest written parent, or of a character within its string. */
  offsetOf(path: Path, within?: number): number {
    const { root } = this;
    if (!root) return 0;
    let found: Entry = { start: root.start, key: undefined, value: root };
    for (const step of path) {
      const child = entryAt(found.value, step);
      if (!child) return startOf(found);
      found = child;
    }
    const { value } = found;
    if (within === undefined || value.type !== 'scalar') return startOf(found);

    // Quoting and folding add and drop characters, but those that are not blank keep their order.
    const { text } = this.chunk;
    let at =
      value.style === 'block'
        ? text.indexOf('\n', value.start)
        : value.start - Number(value.style === 'plain');
    for (const character of value.text.slice(0, within + 1).replace(/\s/g, '')) {
      at = Math.max(at, text.indexOf(character, at + 1));
    }
    return Math.min(at, value.end);
  }
}

const startOf = ({ key, value }: Entry) => (key ?? value).start;

/** The maps that a merge key brings in, the one that wins first. */
export function mergedBy({ value }: Entry): Node[] {
  const node = resolved(value);
  return node.type === 'list' ? node.entries.map((entry) => entry.value) : [value];
}

/** The entry that decides a key or an index, through aliases and merges. */
export function entryAt(parent: Node, step: string | number): Entry | undefined {
  const node = resolved(parent);
  if (node.type === 'scalar') return undefined;
  if (node.type === 'list') return typeof step === 'number' ? node.entries[step] : undefined;
  for (const entry of node.entries.toReversed()) {
    if (!isMerge(entry) && keyOf(entry) === step) return entry;
    for (const source of isMerge(entry) ? mergedBy(entry) : []) {
      const merged = entryAt(source, step);
      if (merged) return merged;
    }
  }
  return undefined;
}
