import { isArray, isObject, type Json, type JsonObject } from '../../json/value.js';
import { InputError, Site, type SourceDocument } from '../source.js';
import { compileSchema, type SchemaCheck } from './json-schema.js';

const compiled = new Map<JsonObject, SchemaCheck>();

/** @throws InputError with each place where the document departs from the schema. */
export function checkDocument(document: SourceDocument, schema: JsonObject): void {
  const faultsOf = compiled.get(schema) ?? compileSchema(schema);
  compiled.set(schema, faultsOf);
  const faults = faultsOf(document.value).map(({ path, reason, remedy }) =>
    new Site(document, path).fault(remedy === undefined ? reason : `${reason}; ${remedy}`),
  );
  if (faults.length > 0) throw new InputError(faults);
}

/** The API server reads a null field of a built-in kind as absent, and templates leave many behind. */
export function withoutNulls(value: Json): Json {
  if (isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, withoutNulls(item)]])),
  );
}
