/** The JSON that kubectl makes of a document. */
import { isArray, isObject, setOwn, type Json, type JsonObject } from '../json/value.js';
import { MAX_ALIASED_LENGTH, MAX_ALIASED_VALUES, MAX_DEPTH, TOO_DEEP } from './limits.js';
import { SyntaxFault } from './parse.js';
import { resolvePlain } from './scalars.js';
import { resolved, type Collection, type Entry, type Node, type Scalar } from './syntax.js';

const TYPED = /^(?:!!|!<tag:yaml\.org,2002:)(int|float|bool|null|binary)>?$/;

function scalarValue({ text, style, tag }: Scalar): Json {
  if (tag === undefined) return style === 'plain' ? resolvePlain(text) : text;
  const [, type] = TYPED.exec(tag) ?? [];
  if (type === undefined) return text;
  return type === 'binary' ? Buffer.from(text, 'base64').toString() : resolvePlain(text);
}

export const isMerge = ({ key }: Entry): boolean =>
  key?.type === 'scalar' && key.text === '<<' && key.style === 'plain';

/** JSON has only string keys, so `on:` becomes `"true"`. Undefined for what cannot be a key. */
export function keyOf({ key }: Entry): string | undefined {
  const node = key && resolved(key);
  const value = node?.type === 'scalar' ? scalarValue(node) : null;
  return typeof value === 'object' ? undefined : String(value);
}

export class ValueReader {
  private aliasedValues = 0;
  private aliasedLength = 0;

  constructor(private readonly warn: (message: string, offset: number) => void = () => undefined) {}

  /**
   * @param alias the outermost alias through which the node was reached
   * @throws SyntaxFault
   */
  read(node: Node, depth = 0, alias?: Node): Json {
    if (depth > MAX_DEPTH) throw new SyntaxFault(TOO_DEEP, (alias ?? node).start);
    if (alias) this.charge(node, alias);
    if (node.type === 'alias') return this.read(node.target, depth, alias ?? node);
    if (node.type !== 'scalar') {
      if (node.type === 'map') return this.map(node, depth + 1, alias);
      return node.entries.map(({ value }) => this.read(value, depth + 1, alias));
    }
    const value = scalarValue(node);
    if (typeof value !== 'number' || Number.isFinite(value)) return value;
    throw new SyntaxFault('JSON has no infinity or NaN; quote the value', node.start);
  }

  private charge(node: Node, { start }: Node): void {
    if (++this.aliasedValues > MAX_ALIASED_VALUES)
      throw new SyntaxFault(`aliases expand to more than ${MAX_ALIASED_VALUES} values`, start);
    if (node.type === 'scalar' && (this.aliasedLength += node.text.length) > MAX_ALIASED_LENGTH)
      throw new SyntaxFault(`aliases expand to more than ${MAX_ALIASED_LENGTH / 2 ** 20} MiB`, start);
  }

  private map({ entries }: Collection, depth: number, alias: Node | undefined): JsonObject {
    const object: Record<string, Json> = {};
    let merged: Set<string> | undefined;
    for (const entry of entries) {
      if (isMerge(entry)) {
        // A merge overwrites the keys written before it, and of several maps the first wins.
        const sources = this.read(entry.value, depth, alias);
        for (const source of isArray(sources) ? sources.toReversed() : [sources]) {
          if (!isObject(source)) throw new SyntaxFault('<< takes a map or a list of maps', entry.start);
          for (const [name, item] of Object.entries(source)) {
            (merged ??= new Set()).add(name);
            setOwn(object, name, item);
          }
        }
        continue;
      }
      const name = keyOf(entry);
      if (name === undefined)
        throw new SyntaxFault('a key must be a string, a number or a boolean', entry.start);
      if (!alias && Object.hasOwn(object, name) && !merged?.delete(name))
        this.warn(
          `the key ${JSON.stringify(name)} is repeated; kubectl silently keeps only the last`,
          entry.start,
        );
      setOwn(object, name, this.read(entry.value, depth, alias));
    }
    return object;
  }
}
