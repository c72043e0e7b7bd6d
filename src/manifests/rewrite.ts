/** Writes new values into a document's own text, so that all else stays as its author left it. */
import { isArray, isObject, jsonEquals, own, type Json, type JsonObject } from '../json/value.js';
import { lineEndOf, lineStartOf } from './lines.js';
import { SyntaxFault } from './parse.js';
import { parseSyntax, type Collection, type Entry, type Node, type Span } from './syntax.js';
import { blockLines, entryLines, inline } from './write.js';
import { isMerge, keyOf, ValueReader } from './yaml-value.js';

interface Splice extends Span {
  readonly text: string;
}

const valueOf = (node: Node | undefined): Json => (node ? new ValueReader().read(node) : null);

/** The result is read again. Should it not be `wanted`, the document is written afresh, without its comments. */
export function rewrite(text: string, change: (written: Json) => Json): string {
  const { root } = parseSyntax(text);
  const wanted = change(valueOf(root));
  const afresh = () => `${blockLines(wanted).join('\n')}\n`;
  // kubectl takes a stream that starts with a brace for JSON.
  if (root?.type !== 'map' || root.isFlow) return afresh();
  const editor = new Editor(text);
  if (!editor.edit(root, wanted)) return afresh();
  const edited = editor.result();
  try {
    return jsonEquals(valueOf(parseSyntax(edited).root), wanted) ? edited : afresh();
  } catch (error) {
    if (error instanceof SyntaxFault) return afresh();
    throw error;
  }
}

class Editor {
  private readonly splices: Splice[] = [];
  /** The nodes that keep their value, and that an alias may therefore still name. */
  private readonly intact = new Set<Node>();
  private readonly newline: string;

  constructor(private readonly text: string) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  result(): string {
    let [result, at] = ['', 0];
    for (const { start, end, text } of this.splices.toSorted((a, b) => a.start - b.start)) {
      result += this.text.slice(at, start) + text;
      at = Math.max(at, end);
    }
    return result + this.text.slice(at);
  }

  /** False if the node has to be replaced whole, in which case nothing in it was touched. */
  edit(node: Node, wanted: Json): boolean {
    const count = this.splices.length;
    let isKept: boolean;
    if (node.type === 'scalar') isKept = jsonEquals(valueOf(node), wanted);
    else if (node.type === 'alias')
      isKept = this.intact.has(node.target) && jsonEquals(valueOf(node), wanted);
    else if (node.type === 'map') isKept = isObject(wanted) && this.editMap(node, wanted);
    else isKept = isArray(wanted) && this.editList(node, wanted);
    if (isKept && this.splices.length === count) this.intact.add(node);
    return isKept;
  }

  private editMap(node: Collection, wanted: JsonObject): boolean {
    const written = valueOf(node) as JsonObject;
    const pairs = node.entries.filter((entry) => !isMerge(entry));
    const isWanted = (entry: Entry) => own(wanted, keyOf(entry) ?? '') !== undefined;
    const losesKeys = Object.keys(written).some((key) => own(wanted, key) === undefined);
    if (losesKeys && (node.isFlow || pairs.length < node.entries.length || !pairs.some(isWanted)))
      return false;
    if (node.entries.length === 0) return Object.keys(wanted).length === 0;
    const merges = node.entries.filter(isMerge);
    if (!merges.every(({ value }) => this.staysTrue(value))) return false;

    const last = new Map(pairs.map((entry) => [keyOf(entry) ?? '', entry]));
    for (const entry of pairs) {
      const key = keyOf(entry) ?? '';
      if (!isWanted(entry)) this.remove(node, entry);
      else if (last.get(key) === entry) this.editEntry(node, entry, own(wanted, key) ?? null);
    }
    const added = Object.entries(wanted).filter(
      ([key, value]) => !last.has(key) && !jsonEquals(own(written, key), value),
    );
    this.append(node, added);
    return true;
  }

  private staysTrue(node: Node): boolean {
    if (node.type === 'alias') return this.intact.has(node.target);
    return node.type === 'scalar' || node.entries.every(({ value }) => this.staysTrue(value));
  }

  /** Items are paired from the front, but for the tail that both lists share. */
  private editList(node: Collection, wanted: readonly Json[]): boolean {
    const { entries, isFlow } = node;
    const surplus = wanted.length - entries.length;
    if (surplus !== 0 && (entries.length === 0 || wanted.length === 0 || (isFlow && surplus < 0)))
      return false;
    let paired = Math.min(entries.length, wanted.length);
    const isTail = (index: number) =>
      jsonEquals(valueOf(entries[index - Math.min(surplus, 0)]?.value), wanted[index + Math.max(surplus, 0)]);
    while (surplus !== 0 && paired > 0 && isTail(paired - 1)) paired--;

    const added = wanted
      .slice(paired, paired + Math.max(surplus, 0))
      .map((item) => [undefined, item] as const);
    for (const [index, entry] of entries.entries()) {
      if (index === paired && added.length > 0) this.insert(node, entry, added);
      if (index >= paired && index < paired - surplus) this.remove(node, entry);
      else this.editEntry(node, entry, wanted[index < paired ? index : index + surplus] ?? null);
    }
    if (paired === entries.length) this.append(node, added);
    return true;
  }

  private editEntry(node: Collection, entry: Entry, wanted: Json): void {
    if (this.edit(entry.value, wanted)) return;
    const text = this.written(node, [[keyOf(entry), wanted]]);
    this.splices.push({ start: entry.start, end: entry.value.end, text });
  }

  private insert(node: Collection, before: Entry, added: Added): void {
    const { start } = before;
    this.splices.push({ start, end: start, text: this.written(node, added) + this.separator(node) });
  }

  private append(node: Collection, added: Added): void {
    if (added.length === 0) return;
    const end = node.entries.at(-1)?.value.end ?? node.end;
    const lineEnd = lineEndOf(this.text, end);
    const at = node.isFlow ? end : lineEnd - Number(this.text[lineEnd - 1] === '\r');
    this.splices.push({ start: at, end: at, text: this.separator(node) + this.written(node, added) });
  }

  /** An entry goes with its lines, unless it shares the first with a dash. */
  private remove({ entries }: Collection, entry: Entry): void {
    const lineStart = lineStartOf(this.text, entry.start);
    const next = entries[entries.indexOf(entry) + 1];
    const lead = lineStart > 0 ? this.newline.length : 0;
    const lines = { start: lineStart - lead, end: lineEndOf(this.text, entry.value.end) + 1 - lead };
    const sharesLine = next && this.text.slice(lineStart, entry.start).trim() !== '';
    const span = sharesLine ? { start: entry.start, end: next.start } : lines;
    this.splices.push({ ...span, text: '' });
  }

  private written(node: Collection, added: Added): string {
    const parts = added.flatMap(([key, value]) =>
      node.isFlow ? `${key === undefined ? '' : `${inline(key)}: `}${inline(value)}` : entryLines(key, value),
    );
    return parts.join(this.separator(node));
  }

  private separator({ isFlow, entries }: Collection): string {
    const start = entries[0]?.start ?? 0;
    return isFlow ? ', ' : this.newline + ' '.repeat(start - lineStartOf(this.text, start));
  }
}

/** New keys with their values, or new items. */
type Added = readonly (readonly [key: string | undefined, value: Json])[];
