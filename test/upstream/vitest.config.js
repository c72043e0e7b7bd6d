// Tests against the operators' own CRDs, samples and recorded output, which are not in this repository.
import { resolve } from 'node:path';
import base from '../../vitest.config.js';

const env = { ...base.test.env, SHARED: resolve(process.env.SHARED ?? '../shared') };

export default { test: { ...base.test, include: ['test/upstream/**/*.test.js'], exclude: [], env } };
