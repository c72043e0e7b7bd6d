import { relative, sep } from 'node:path';

/** A pattern names paths from the working folder, or without a slash any file or folder of that name. */
export function exclusion(patterns: readonly string[] = []): (path: string) => boolean {
  const wildcards: Readonly<Record<string, string>> = {
    '**/': '(?:.*/)?',
    '**': '.*',
    '*': '[^/]*',
    '?': '[^/]',
  };
  const fromHere = (path: string) => relative('.', path).replaceAll(sep, '/');
  const expressions = patterns.map((pattern) => {
    const isName = !pattern.replace(/\/$/, '').includes('/');
    const source = fromHere(pattern).replace(/\*\*\/?|[^\w/]/g, (token) => wildcards[token] ?? `\\${token}`);
    return new RegExp(`${isName ? '(?:^|/)' : '^'}${source}(?:/|$)`);
  });
  return (path) => expressions.some((expression) => expression.test(fromHere(path)));
}
