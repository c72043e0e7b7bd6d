import { tests } from '@bufbuild/cel-spec/testdata/conformance.js';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/cel/checker.js';
import { withFunctions } from '../../src/cel/environment.js';
import { CompileError, EvaluationError } from '../../src/cel/errors.js';
import { KUBERNETES_FUNCTIONS } from '../../src/cel/library/index.js';
import { entriesOf, isMap, mapOf } from '../../src/cel/maps.js';
import { parse } from '../../src/cel/parser.js';
import { plan } from '../../src/cel/planner.js';
import { DYN, formatType, listType, mapType, typeOf } from '../../src/cel/types.js';
import { Bytes, double, int, numeric, typeNameOf, TypeValue, uint } from '../../src/cel/values.js';
import { exclusionOf, flatten } from './conformance-exclusions.js';

function decodeValue(encoded) {
  const [[kind, value]] = Object.entries(encoded);
  return {
    nullValue: () => null,
    boolValue: () => value,
    stringValue: () => value,
    int64Value: () => int(BigInt(value)),
    uint64Value: () => uint(BigInt(value)),
    doubleValue: () => double(Number(value)),
    bytesValue: () => new Bytes(Buffer.from(value, 'base64')),
    typeValue: () => new TypeValue(value),
    listValue: () => (value.values ?? []).map(decodeValue),
    mapValue: () => mapOf((value.entries ?? []).map((e) => [decodeValue(e.key), decodeValue(e.value)])),
  }[kind]();
}

function decodeType(encoded) {
  const [[kind, value]] = Object.entries(encoded);
  return {
    dyn: () => DYN,
    null: () => typeOf('null_type'),
    primitive: () => typeOf(value.toLowerCase().replace('64', '')),
    wellKnown: () => typeOf(`google.protobuf.${value[0]}${value.slice(1).toLowerCase()}`),
    listType: () => listType(decodeType(value.elemType)),
    mapType: () => mapType(decodeType(value.keyType), decodeType(value.valueType)),
    abstractType: () => typeOf(value.name, ...(value.parameterTypes ?? []).map(decodeType)),
    typeParam: () => typeOf(value),
  }[kind]();
}

/** A form in which `toEqual` tells 1 from 1.0 and 1u, and ignores the order of a map. */
function comparable(value) {
  if (Array.isArray(value)) return value.map(comparable);
  if (isMap(value)) return new Set(entriesOf(value).map(comparable));
  return [typeNameOf(value), numeric(value) === 0 ? 0 : value];
}

function environmentOf({ typeEnv = [], bindings = {}, container }) {
  const declared = new Map(typeEnv.map(({ name, ident }) => [name, ident]));
  const names = new Set([...typeEnv.filter((d) => d.ident).map((d) => d.name), ...Object.keys(bindings)]);
  const variable = (name) => ({
    type: declared.get(name) ? decodeType(declared.get(name).type) : DYN,
    read: () => decodeValue(bindings[name].value),
  });
  const overloads = typeEnv.flatMap(({ name, function: declaration }) =>
    (declaration?.overloads ?? []).map(({ params, resultType }) => ({
      name,
      isMethod: false,
      params: params.map(decodeType),
      result: decodeType(resultType),
    })),
  );
  return {
    container,
    variables: new Map([...names].map((name) => [name, variable(name)])),
    functions: withFunctions(KUBERNETES_FUNCTIONS, overloads),
  };
}

function run(sample) {
  const environment = environmentOf(sample);
  const tree = parse(sample.expr);
  const checked = sample.disableCheck ? undefined : check(tree, environment);
  return {
    type: checked?.type,
    value: sample.checkOnly ? null : plan(tree, environment, checked?.overloads)(),
  };
}

function verify(sample) {
  if (sample.evalError) {
    // Kubernetes refuses a literal that cannot be converted on load.
    const isLiteralFault = (error) =>
      error instanceof CompileError && /overflow|conversion/.test(error.message);
    expect(() => run(sample)).toThrow(
      expect.toSatisfy((e) => e instanceof EvaluationError || isLiteralFault(e)),
    );
    return;
  }
  const { type, value } = run(sample);
  const { deducedType, result = sample.value ?? { boolValue: true } } = sample.typedResult ?? {};
  if (deducedType) expect(formatType(type)).toBe(formatType(decodeType(deducedType)));
  if (!sample.checkOnly) expect(comparable(value)).toEqual(comparable(decodeValue(result)));
}

const samples = flatten(tests);
const applicable = samples.filter((sample) => !exclusionOf(sample));

describe('CEL conformance', () => {
  test.each(applicable.map((sample) => [sample.path, sample]))('%s', (_, sample) => verify(sample));

  test('the docs give the counts', () => {
    const docs = readFileSync(new URL('../../docs/cel.md', import.meta.url), 'utf8');
    const counts = new Map();
    for (const reason of samples.map((sample) => exclusionOf(sample) ?? 'Pass')) {
      counts.set(reason, (counts.get(reason) ?? 0) + 1);
    }
    const rows = docs.split('\n').map((line) => line.split('|').map((cell) => cell.trim()));
    const documented = [...counts.keys()].map((reason) => [
      reason,
      Number(rows.find((row) => row[1] === reason)?.[2]),
    ]);
    expect(new Map(documented)).toEqual(counts);
  });
});
