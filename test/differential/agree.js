import { beforeAll, expect, test } from 'vitest';

/** Runs `compare` once, and tests each of its cases. Gives a way to read what the API server said. */
export function agreeOn(names, compare) {
  let results;
  beforeAll(async () => void (results = await compare()));
  for (const name of names) {
    test(name, () => {
      const { native, plimsoll } = results.get(name);
      expect(plimsoll).toEqual(native);
    });
  }
  return (name) => results.get(name).native;
}
