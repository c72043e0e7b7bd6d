import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyJson } from '../../src/json/codec.js';
import { excerptOf } from '../../src/manifests/excerpt.js';
import { readManifests } from '../../src/manifests/read.js';
import { damaged, pathsIn, RUNS } from '../support/fuzz.js';
import { ACCEPTED, REFUSED } from './dialect.js';

const TEXTS = [ACCEPTED, REFUSED].flatMap(Object.values).filter(({ length }) => length < 2000);

test('a damaged file gives objects whose fields can be shown, or faults that name it', () => {
  const read = (bytes) => {
    for (const { type, manifest, fault } of readManifests('f', bytes)) {
      if (fault) expect(fault).toMatchObject({ file: 'f', message: expect.stringMatching(/\w/) });
      if (type !== 'object') continue;
      expect(JSON.parse(stringifyJson(manifest.value)).kind).toEqual(expect.any(String));
      for (const path of pathsIn(manifest.value)) {
        expect(manifest.locate(path).line).toBeGreaterThan(0);
        excerptOf(manifest, path, []);
      }
    }
  };
  fc.assert(fc.property(damaged(TEXTS), read), RUNS);
});
