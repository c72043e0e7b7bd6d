import { isAlias, isMap, isNode, isScalar, isSeq, Scalar, type Node, type YAMLMap } from 'yaml';
import { isArray, isObject, setOwn, type Json, type JsonObject } from '../json/value.js';
import { MAX_ALIASED_VALUES, MAX_DEPTH } from './limits.js';
import { resolvePlain } from './scalars.js';

export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

const CORE_TAG = 'tag:yaml.org,2002:';

export function scalarValue({ type, tag, source = '' }: Scalar): Json {
  if (tag === `${CORE_TAG}binary`) return Buffer.from(source, 'base64').toString();
  const isResolved =
    tag === undefined
      ? type === Scalar.PLAIN
      : ['int', 'float', 'bool', 'null'].includes(tag.replace(CORE_TAG, ''));
  return isResolved ? resolvePlain(source) : source;
}

export const isMergeKey = (key: unknown): boolean =>
  isScalar(key) && key.source === '<<' && key.type === Scalar.PLAIN;

/** JSON has only string keys, so `on:` becomes `"true"`. */
export const keyText = (key: Json): string | undefined => (typeof key === 'object' ? undefined : String(key));

interface Anchored {
  readonly value: Json;
  readonly size: number;
  readonly height: number;
}

/** The JSON that kubectl makes of a YAML node. */
export class YamlReader {
  private readonly anchors = new Map<string, Anchored>();
  private size = 0;
  private aliasedSize = 0;
  private deepest = 0;

  constructor(private readonly warn: (message: string, offset: number) => void) {}

  /** @throws SyntaxFault */
  read(node: unknown, depth = 0): Json {
    if (!isNode(node)) return null;
    const [sizeBefore, deepestBefore] = [this.size++, this.deepest];
    this.deepest = depth;
    const value = this.content(node, depth);
    if (!isAlias(node) && node.anchor) {
      this.anchors.set(node.anchor, { value, size: this.size - sizeBefore, height: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepestBefore);
    return value;
  }

  private content(node: Node, depth: number): Json {
    const refuse = (message: string): never => {
      throw new SyntaxFault(message, startOf(node));
    };
    const anchored = isAlias(node) ? this.anchors.get(node.source) : undefined;
    this.deepest += anchored?.height ?? 0;
    if (this.deepest > MAX_DEPTH) refuse(`the document nests deeper than ${MAX_DEPTH} levels`);
    if (isSeq(node)) return node.items.map((item) => this.read(item, depth + 1));
    if (isMap(node)) return this.map(node, depth + 1);
    if (isScalar(node)) {
      const value = scalarValue(node);
      return typeof value === 'number' && !Number.isFinite(value)
        ? refuse('JSON has no infinity or NaN; quote the value')
        : value;
    }
    if (!anchored)
      return refuse('this alias has no anchor before it in the document; quote a value that starts with *');
    this.size += anchored.size;
    this.aliasedSize += anchored.size;
    return this.aliasedSize > MAX_ALIASED_VALUES
      ? refuse(`aliases expand to more than ${MAX_ALIASED_VALUES} values`)
      : anchored.value;
  }

  private map({ items }: YAMLMap, depth: number): JsonObject {
    const object: Record<string, Json> = {};
    const written = new Set<string>();
    for (const { key, value } of items) {
      if (isMergeKey(key)) {
        // A merge overwrites the keys written before it, and of several maps the first wins.
        const merged = this.read(value, depth - 1);
        for (const source of isArray(merged) ? merged.toReversed() : [merged]) {
          if (!isObject(source)) throw new SyntaxFault('<< takes a map or a list of maps', startOf(key));
          for (const [name, item] of Object.entries(source)) setOwn(object, name, item);
        }
        continue;
      }
      const name = keyText(this.read(key, depth));
      if (name === undefined)
        throw new SyntaxFault('a key must be a string, a number or a boolean', startOf(key ?? value));
      if (written.has(name))
        this.warn(
          `the key ${JSON.stringify(name)} is repeated; kubectl silently keeps only the last`,
          startOf(key),
        );
      written.add(name);
      setOwn(object, name, this.read(value, depth));
    }
    return object;
  }
}
