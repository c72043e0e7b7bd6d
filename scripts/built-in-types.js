// Derives src/kinds/built-in-types.ts from a real API server. Run `npm run build` first.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { typesIn } from '../dist/kinds/openapi.js';
import { startControlPlane } from '../test/support/control-plane.js';

export const TABLE = fileURLToPath(new URL('../src/kinds/built-in-types.ts', import.meta.url));

const BUILT_IN_GROUP = /^api\/|^apis\/(?:[a-z]+|[a-z.]+\.k8s\.io)\/v\d+$/;

/** Lists and the envelopes of the API are never admitted. */
const NOT_ADMITTED = /(?:List|[./](?:DeleteOptions|WatchEvent|Status|APIGroup))$/;

export async function deriveTable(plane) {
  const read = async (path) => JSON.parse((await plane.api(path)).text);
  const paths = Object.keys((await read('/openapi/v3')).paths).filter((path) => BUILT_IN_GROUP.test(path));
  const types = new Map();
  for (const path of paths)
    for (const [name, type] of typesIn(await read(`/openapi/v3/${path}`))) types.set(name, type);
  const lines = [...types]
    .filter(([name]) => !NOT_ADMITTED.test(name))
    .map(([name, type]) => `"${name}":${JSON.stringify(type)}`)
    .sort();
  const { major, minor } = await read('/version');
  return `// Written by scripts/built-in-types.js from the OpenAPI of Kubernetes ${major}.${minor}. Do not edit.
export const BUILT_IN_TYPES = \`{
${lines.join(',\n')}
}\` as string;
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const plane = await startControlPlane();
  try {
    writeFileSync(TABLE, await deriveTable(plane));
  } finally {
    await plane.stop();
  }
}
