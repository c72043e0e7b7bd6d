import fc from 'fast-check';

/** `FUZZ_RUNS=100000 FUZZ_SEED=2` looks further. */
export const RUNS = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 2000),
};

const TOKENS = [
  ...'{}[]:,"\'\\#&*!|>%@`?-\n\r\t \0\u0085\u2028\ufeff',
  ...[
    '\n---\n',
    '\n...\n',
    '<<: ',
    '&a ',
    '*a',
    '!!binary ',
    '!!int ',
    '!!set ',
    '? ',
    '- ',
    '|+\n',
    '{{',
    '%YAML 1.1\n',
  ],
  ...[
    'null',
    '~',
    '.nan',
    '1e999',
    '0x',
    '9223372036854775808',
    '\\u0000',
    '\\ud800',
    '__proto__',
    'constructor',
  ],
].map((token) => Buffer.from(token));

const insertions = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...TOKENS) },
  fc.uint8Array({ maxLength: 3 }),
);

/** One of the texts, as bytes, with a few pieces cut out, put in or replaced. */
export const damaged = (texts) =>
  fc
    .tuple(
      fc.constantFrom(...texts.map((text) => Buffer.from(text))),
      fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(12), insertions), { minLength: 1, maxLength: 4 }),
    )
    .map(([original, edits]) =>
      edits.reduce((bytes, [place, cut, insertion]) => {
        const at = place % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, at), insertion, bytes.subarray(at + cut)]);
      }, original),
    );

export const pathsIn = (value, path = []) =>
  Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, child]) => {
    const next = [...path, Array.isArray(value) ? Number(key) : key];
    return [next, ...pathsIn(child, next)];
  });
