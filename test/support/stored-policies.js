import { policy } from './engine.js';
import { eventually } from './processes.js';

export const OWN_CRDS = 'charts/plimsoll/files/crds';

export const rulesFor = (group, resources, operations = ['CREATE', 'UPDATE']) => ({
  resourceRules: [{ apiGroups: [group], apiVersions: ['*'], resources: [resources].flat(), operations }],
});

/** Denies a ConfigMap that has this key. */
export const forbidding = (key, name = 'no-bad-key') =>
  policy(
    {
      matchConstraints: rulesFor('', 'configmaps'),
      validations: [{ name: 'key', forbidden: [`data.${key}`] }],
    },
    name,
  );

export const createConfigMap = (plane, data, namespace = 'default') =>
  plane.api(`/api/v1/namespaces/${namespace}/configmaps`, {
    body: { metadata: { generateName: 'probe-' }, data },
  });

/** The Ready condition of a Policy or a PolicyException, once it is about the current generation. */
export const conditionOf = (plane, name, plural = 'policies') =>
  eventually(async () => {
    const { metadata, status } = (await plane.api(`/apis/plimsoll.dev/v1/${plural}/${name}`)).body;
    return status.observedGeneration === metadata.generation && status.conditions[0];
  });
