/** Reads a file's objects as kubectl does, and remembers where each field is written. */
import { stringifyJson } from '../json/codec.js';
import type { Path } from '../json/path.js';
import type { Json, JsonObject } from '../json/value.js';
import type { Fault, Position, SourceDocument } from '../policy/source.js';
import { Document } from './document.js';
import { objectsIn, type Found } from './objects.js';
import { SyntaxFault } from './parse.js';
import { decode, splitDocuments } from './split.js';
import { parseSyntax } from './syntax.js';
import { UNRENDERED, templateNear } from './templates.js';
import { ValueReader } from './yaml-value.js';

export class Manifest implements SourceDocument {
  constructor(
    readonly value: JsonObject,
    readonly document: Document,
    /** Where the object is in its document: at the root, or among the items of a List. */
    readonly root: Path,
    /** Known from the start where that spares parsing the document again. */
    private start?: Position,
  ) {}

  get file(): string {
    return this.document.file;
  }

  locate(path: Path, within?: number): Position {
    const find = () => this.document.positionAt(this.document.offsetOf([...this.root, ...path], within));
    return path.length > 0 ? find() : (this.start ??= find());
  }
}

export type Reading =
  | { readonly type: 'object'; readonly manifest: Manifest }
  /** Valid YAML that is no Kubernetes object, such as a chart's values. */
  | { readonly type: 'other'; readonly manifest?: Manifest; readonly fault: Fault }
  | { readonly type: 'warning' | 'error'; readonly fault: Fault };

/** One broken document does not hide the others. */
export function* readManifests(file: string, content: Uint8Array | string): Generator<Reading> {
  const text = typeof content === 'string' ? content : decode(content);
  if (text === undefined) {
    const message = 'the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as one of those';
    yield { type: 'error', fault: { file, message } };
    return;
  }
  for (const chunk of splitDocuments(text)) yield* readDocument(new Document(file, chunk));
}

function readDocument(document: Document): Reading[] {
  const { text } = document.chunk;
  const warnings: Reading[] = [];
  const warn = (message: string, offset: number) =>
    warnings.push({ type: 'warning', fault: document.faultAt(offset, message) });
  try {
    const { root, ignoredAt } = parseSyntax(text);
    const value: Json = root ? new ValueReader(warn).read(root) : null;
    const found = value === null ? [] : objectsIn(value);
    // What kubectl would drop from a file that it never reads is of no interest.
    if (found[0]?.type === 'other') warnings.length = 0;
    if (ignoredAt !== undefined)
      warn("kubectl silently ignores a document after '...'; start it with '---'", ignoredAt);
    // Decoding has put this character for each byte that is not UTF-8.
    if (text.includes('\ufffd') && stringifyJson(value).includes('\ufffd'))
      warn(
        'this is not UTF-8, and kubectl silently replaces it; save the file as UTF-8',
        text.indexOf('\ufffd'),
      );
    const start = document.positionAt(root?.start ?? 0);
    return warnings.concat(found.map((item) => placed(item, document, start)));
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    const template = templateNear(text, error.offset);
    const fault =
      template === undefined
        ? document.faultAt(error.offset, error.message)
        : document.faultAt(template, UNRENDERED);
    return [{ type: 'error', fault }];
  }
}

function placed(found: Found, document: Document, start: Position): Reading {
  const { path } = found;
  const manifest = (value: JsonObject) =>
    new Manifest(value, document, path, path.length === 0 ? start : undefined);
  if (found.type === 'object') return { type: 'object', manifest: manifest(found.value) };
  const position = path.length === 0 ? start : document.positionAt(document.offsetOf(path));
  const fault = { file: document.file, ...position, message: found.message };
  return found.value
    ? { type: 'other', manifest: manifest(found.value), fault }
    : { type: found.type, fault };
}
