/** Reads a file's objects as kubectl does, and remembers where each field is written. */
import type { Document } from 'yaml';
import { textAt, type Path } from '../json/path.js';
import { describeKind, isArray, isObject, type Json, type JsonObject } from '../json/value.js';
import type { Fault, Position, SourceDocument } from '../policy/source.js';
import { MAX_DEPTH, MAX_DOCUMENT_LENGTH } from './limits.js';
import { decode, splitDocuments, type Chunk } from './split.js';
import { offsetOf, parseYaml, positionIn } from './yaml-document.js';
import { startOf, SyntaxFault, YamlReader } from './yaml-value.js';

export interface Manifest extends SourceDocument {
  readonly chunk: Chunk;
  /** Where the object is in its document: at the root, or among the items of a List. */
  readonly root: Path;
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
    yield {
      type: 'error',
      fault: { file, message: 'the file is not text; save it as UTF-8, or as UTF-16 with a byte order mark' },
    };
    return;
  }
  for (const chunk of splitDocuments(text)) yield* readChunk(file, chunk);
}

function readChunk(file: string, chunk: Chunk): Reading[] {
  const readings: Reading[] = [];
  const note = (type: 'warning' | 'error', message: string, offset: number) =>
    readings.push({ type, fault: { file, ...positionIn(chunk, offset), message } });
  try {
    const [document, ignored] = parse(chunk.text);
    const value = new YamlReader((message, offset) => note('warning', message, offset)).read(
      document?.contents,
    );
    if (ignored?.contents?.range[1] !== ignored?.contents?.range[0]) {
      note(
        'warning',
        "kubectl silently ignores a document after '...'; start it with '---'",
        startOf(ignored?.contents),
      );
    }
    if (value === null) return readings;
    const origin = new Origin(file, chunk, positionIn(chunk, startOf(document?.contents)));
    return readings.concat(objectsIn(value, origin));
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    const template = /^[^#\n]*?(?<!\$)\{\{/m.exec(chunk.text);
    const isTemplate =
      template &&
      /\{\{-?\s*(?:[.$]|\/\*|(?:if|range|with|include|template|define|end|toYaml|tpl)\b)/.test(chunk.text);
    if (!isTemplate) note('error', error.message, error.offset);
    else
      note(
        'error',
        "this is an unrendered Helm template; pipe in the output of 'helm template'",
        template.index + template[0].length - 2,
      );
    return readings;
  }
}

/** Brackets or dashes that open one level each, with nothing between them. */
const OBVIOUSLY_DEEP = new RegExp(`(?:^|[\\s:])(?:[[{]\\s*|- ){${MAX_DEPTH * 2}}`);

function parse(text: string): Document.Parsed[] {
  if (text.length > MAX_DOCUMENT_LENGTH)
    throw new SyntaxFault(`the document is larger than ${MAX_DOCUMENT_LENGTH / 2 ** 20} MiB`, 0);
  if (text.startsWith('---')) throw new SyntaxFault("kubectl allows only a comment after '---'", 0);
  if (text.startsWith('%'))
    throw new SyntaxFault('kubectl does not read YAML directives; remove this line', 0);
  const deep = OBVIOUSLY_DEEP.exec(text);
  if (deep) throw new SyntaxFault(`the document nests deeper than ${MAX_DEPTH} levels`, deep.index);
  const documents = parseYaml(text);
  // kubectl lets a comment touch what it follows.
  const error = documents[0]?.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
  if (!error) return documents;
  // After a colon, the parser's messages quote the source, which may be a secret.
  const cause =
    error.code === 'RESOURCE_EXHAUSTION'
      ? `it nests deeper than ${MAX_DEPTH} levels`
      : error.message.replace(/(?:: | \\).*/s, '');
  throw new SyntaxFault(`not valid YAML: ${cause}`, error.pos[0]);
}

/** The syntax tree is many times the size of the text, so only the last one asked about is kept. */
let lastParsed: { chunk: Chunk; document: Document.Parsed | undefined } | undefined;

export function syntaxOf(chunk: Chunk): Document.Parsed | undefined {
  if (lastParsed?.chunk !== chunk) lastParsed = { chunk, document: parseYaml(chunk.text)[0] };
  return lastParsed.document;
}

class Origin {
  constructor(
    private readonly file: string,
    private readonly chunk: Chunk,
    private readonly start: Position,
  ) {}

  manifest(value: JsonObject, root: Path = []): Manifest {
    return {
      file: this.file,
      chunk: this.chunk,
      value,
      root,
      locate: (path, offset) => this.locate([...root, ...path], offset),
    };
  }

  fault(path: Path, message: string): Fault {
    return { file: this.file, ...this.locate(path), message };
  }

  private locate(path: Path, within?: number): Position {
    const document = path.length > 0 ? syntaxOf(this.chunk) : undefined;
    return document ? positionIn(this.chunk, offsetOf(document, this.chunk.text, path, within)) : this.start;
  }
}

function objectsIn(value: Json, origin: Origin): Reading[] {
  if (!isObject(value))
    return [
      {
        type: 'other',
        fault: origin.fault([], `the document is ${describeKind(value)}, not a Kubernetes object`),
      },
    ];
  const [apiVersion, kind] = [textAt(value, ['apiVersion']), textAt(value, ['kind'])];
  if (!kind || !isArray(value.items)) return [classify(value, [], origin)];

  const readings = value.items.map((item, index): Reading => {
    const root = ['items', index];
    if (!isObject(item))
      return {
        type: 'error',
        fault: origin.fault(root, `items[${index}]: is ${describeKind(item)}, not an object`),
      };
    if (isArray(item.items))
      return {
        type: 'error',
        fault: origin.fault(root, `items[${index}]: kubectl cannot apply a List inside a List`),
      };
    const isBare = item.kind === undefined && item.apiVersion === undefined;
    return classify(
      isBare ? { apiVersion: apiVersion ?? '', kind: kind.replace(/List$/, ''), ...item } : item,
      root,
      origin,
    );
  });
  if (kind.endsWith('List')) return readings;
  return [
    {
      type: 'warning',
      fault: origin.fault(['items'], `items: kubectl applies these, and silently not the ${kind} itself`),
    },
    ...readings,
  ];
}

function classify(value: JsonObject, root: Path, origin: Origin): Reading {
  const manifest = origin.manifest(value, root);
  const missing = ['apiVersion', 'kind'].filter((key) => !textAt(value, [key]));
  if (missing.length === 0) return { type: 'object', manifest };
  const fault = origin.fault(root, `the document has no ${missing.join(' and no ')}`);
  // Chart.yaml has an apiVersion and a chart's values may have a kind, but neither has metadata beside it.
  const isMeant =
    root.length > 0 ||
    (isObject(value.metadata) &&
      (missing.length === 1 || (value.spec !== undefined && value.metadata.name !== undefined)));
  return isMeant ? { type: 'error', fault } : { type: 'other', manifest, fault };
}
