// A made-up kind and policies for it. This imports no source, so that benchmarks can use it too.
import { stringify } from 'yaml';

export const WIDGETS = {
  apiGroups: ['example.com'],
  apiVersions: ['v1'],
  resources: ['widgets'],
  operations: ['CREATE', 'UPDATE'],
};

export const widget = (spec = {}, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name: 'one', namespace: 'default', ...metadata },
  spec,
});

/** A Policy for widgets. */
export const policy = (spec, name = 'test') => ({
  apiVersion: 'plimsoll.dev/v1',
  kind: 'Policy',
  metadata: { name },
  spec: spec.extends ? spec : { matchConstraints: { resourceRules: [WIDGETS] }, ...spec },
});

export const toYaml = (documents) =>
  documents
    .map((item) => (typeof item === 'string' ? item : stringify(item, { version: '1.1' })))
    .join('---\n');
