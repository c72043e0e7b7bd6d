import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Document, type Pair } from 'yaml';
import type { Path } from '../json/path.js';
import type { Position } from '../policy/source.js';
import type { Chunk } from './split.js';
import { isMergeKey, keyText, scalarValue, startOf } from './yaml-value.js';

/** Parses syntax only. What the scalars mean is decided afterwards, in kubectl's dialect. */
export const parseYaml = (text: string): Document.Parsed[] =>
  parseAllDocuments(text, {
    schema: 'failsafe',
    resolveKnownTags: false,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'silent',
  });

export function positionIn({ text, firstLine, firstColumn }: Chunk, offset: number): Position {
  let [line, lineStart] = [firstLine, 1 - firstColumn];
  for (let next = text.indexOf('\n'); next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) {
    [line, lineStart] = [line + 1, next + 1];
  }
  return { line, column: offset - lineStart + 1 };
}

/** A value in the syntax tree, with the key that it is written under. */
export type Written = Pick<Pair, 'key' | 'value'>;

export function writtenChild(
  document: Document,
  parent: unknown,
  step: string | number,
): Written | undefined {
  const node = isAlias(parent) ? parent.resolve(document) : parent;
  if (isSeq(node))
    return typeof step === 'number' && step < node.items.length
      ? { key: null, value: node.items[step] }
      : undefined;
  for (const pair of isMap(node) ? node.items.toReversed() : []) {
    if (isMergeKey(pair.key)) {
      const sources = isSeq(pair.value) ? pair.value.items : [pair.value];
      const merged = sources
        .map((source) => writtenChild(document, source, step))
        .find((found) => found !== undefined);
      if (merged) return merged;
    } else if (isScalar(pair.key) && keyText(scalarValue(pair.key)) === step) return pair;
  }
  return undefined;
}

/** The offset of a field's key, or of its nearest written parent, or of a character within its string. */
export function offsetOf(document: Document, text: string, path: Path, within?: number): number {
  let found: Written = { key: null, value: document.contents };
  for (const step of path) {
    const child = writtenChild(document, found.value, step);
    if (!child) return startOf(found.key ?? found.value);
    found = child;
  }
  const { key, value } = found;
  if (within === undefined || !isScalar(value)) return startOf(isNode(key) ? key : value);

  // Quoting and folding add and drop characters, but those that are not blank keep their order.
  let at = value.type?.startsWith('BLOCK')
    ? text.indexOf('\n', startOf(value))
    : startOf(value) - Number(value.type === 'PLAIN');
  for (const character of (value.source ?? '').slice(0, within + 1).replace(/\s/g, '')) {
    at = Math.max(at, text.indexOf(character, at + 1));
  }
  return Math.min(at, value.range?.[1] ?? at);
}
