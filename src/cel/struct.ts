import { fail } from './errors.js';
import { find, Mapping, type Entry } from './maps.js';
import { mention } from './text.js';
import { typeNameOf, type List, type PlainMap, type Value } from './values.js';

/** The value of `Object.spec{...}` or `JSONPatch{...}`. */
export class Struct extends Mapping {
  constructor(
    override readonly typeName: string,
    readonly fields: PlainMap,
  ) {
    super();
  }
  keys(): List {
    return Object.keys(this.fields);
  }
  find(key: Value): Value | undefined {
    return find(this.fields, key);
  }
}

const GO_TYPES: Readonly<Record<string, string>> = {
  int: 'int64',
  double: 'float64',
  null_type: 'structpb.NullValue',
  list: '[]interface {}',
  map: 'map[string]interface {}',
};

export function structOf(type: string, entries: readonly Entry[]): Struct {
  const fields = entries.map(([field, value]) => [mention(field), value] as const);
  for (const [field, value] of type === 'JSONPatch' ? fields : []) {
    const found = typeNameOf(value);
    if (field !== 'value' && found !== 'string')
      fail(`unexpected type ${GO_TYPES[found] ?? found} for JSONPatchType '${field}' field`);
  }
  return new Struct(type, Object.fromEntries(fields));
}
