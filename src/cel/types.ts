/** A static type. A name that is one capital letter, perhaps with a number, is a type variable. */
export interface Type {
  readonly name: string;
  readonly params: readonly Type[];
  /** For a map whose keys are known: selecting any other field is an error on load. */
  readonly fields?: ReadonlyMap<string, Type>;
}

export const typeOf = (name: string, ...params: Type[]): Type => ({ name, params });

export const DYN = typeOf('dyn');
export const BOOL = typeOf('bool');
export const INT = typeOf('int');
export const STRING = typeOf('string');

export const listType = (item: Type): Type => typeOf('list', item);
export const mapType = (key: Type, value: Type): Type => typeOf('map', key, value);
export const optionalType = (value: Type): Type => typeOf('optional_type', value);

export const recordType = (fields: Readonly<Record<string, Type>>): Type => ({
  ...mapType(STRING, DYN),
  fields: new Map(Object.entries(fields)),
});

export const JSON_PATCH: Type = {
  ...recordType({ op: STRING, path: STRING, from: STRING, value: DYN }),
  ...typeOf('JSONPatch'),
};

/** Whether it is `Object` or a part of one, such as `Object.spec`. */
export const isObjectType = ({ name }: Type): boolean => name === 'Object' || name.startsWith('Object.');

export const paramOf = (type: Type, index = 0): Type => type.params[index] ?? DYN;

// The checker asks this all the time, and the first letter nearly always settles it.
export const isTypeVariable = ({ name }: Type): boolean => name < 'a' && /^[A-Z]\d*$/.test(name);

export function formatType(type: Type): string {
  return type.params.length === 0 ? type.name : `${type.name}(${type.params.map(formatType).join(', ')})`;
}

/** The short names that signatures use. */
const FULL_NAMES = new Map([
  ['optional', 'optional_type'],
  ['timestamp', 'google.protobuf.Timestamp'],
  ['duration', 'google.protobuf.Duration'],
  ['URL', 'kubernetes.URL'],
  ['Quantity', 'kubernetes.Quantity'],
  ['Semver', 'kubernetes.Semver'],
  ['Format', 'kubernetes.NamedFormat'],
  ['IP', 'net.IP'],
  ['CIDR', 'net.CIDR'],
]);

/** Reads a list of types such as `string, map<K, list<int>>`. */
export function parseTypes(text: string): Type[] {
  const tokens = text.match(/[\w.]+|[<>]/g) ?? [];
  const readList = (): Type[] => {
    const types: Type[] = [];
    for (let name = tokens.shift(); name !== undefined && name !== '>'; name = tokens.shift()) {
      const params = tokens[0] === '<' && tokens.shift() ? readList() : [];
      types.push({ name: FULL_NAMES.get(name) ?? name, params });
    }
    return types;
  };
  return readList();
}
