import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Each folder of `src/`, and the folders that it may import. */
const core = ['json', 'cel', 'kinds', 'policy', 'engine'];
const layers = {
  json: [],
  cel: ['json'],
  kinds: ['json'],
  policy: ['json', 'cel', 'kinds'],
  engine: core,
  kube: core,
  manifests: core,
  cases: [...core, 'manifests'],
  report: [...core, 'manifests'],
  webhook: [...core, 'kube'],
  audit: [...core, 'kube', 'report'],
  controller: [...core, 'kube'],
  check: [...core, 'kube', 'manifests', 'report'],
  cli: [...core, 'check', 'kube', 'manifests', 'cases', 'report', 'webhook', 'audit', 'controller'],
};

function importRules([layer, allowed]) {
  const barred = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${barred.join('|')})/`, message: 'Imports run one way only.' }];
  if (layer !== 'kube') patterns.push({ regex: '^@kubernetes/', message: 'Only src/kube uses the client.' });
  if (core.includes(layer)) {
    patterns.push({ regex: '^node:(fs|net|https?|child_process)', message: 'Deciding does no I/O.' });
  }
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['assets/**', 'test/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'max-depth': ['error', 4],
      'max-params': ['error', 4],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowBoolean: true },
      ],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  Object.entries(layers).map(importRules),
);
