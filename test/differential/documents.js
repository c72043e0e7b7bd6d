// Short ways to write the policies and objects of the comparisons.
export const GROUP = 'admissionregistration.k8s.io';

export const rule = (group, resource, more = {}) => ({
  apiGroups: [group],
  apiVersions: ['v1'],
  resources: [resource],
  operations: ['CREATE', 'UPDATE'],
  ...more,
});

export const WIDGETS = rule('example.com', 'widgets');

/** A policy and its bindings, of which there is one plain one by default. It mutates if it has `mutations`. */
export function bound(name, spec, ...bindings) {
  const [kind, version, policyDefaults, bindingDefaults] = spec.mutations
    ? ['MutatingAdmissionPolicy', 'v1beta1', { reinvocationPolicy: 'Never' }, {}]
    : ['ValidatingAdmissionPolicy', 'v1', {}, { validationActions: ['Deny'] }];
  const apiVersion = `${GROUP}/${version}`;
  const policy = { matchConstraints: { resourceRules: [WIDGETS] }, ...policyDefaults, ...spec };
  return [
    { apiVersion, kind, metadata: { name }, spec: policy },
    ...(bindings.length > 0 ? bindings : [{}]).map((binding, index) => ({
      apiVersion,
      kind: `${kind}Binding`,
      metadata: { name: index === 0 ? name : `${name}-${index}` },
      spec: { policyName: name, ...bindingDefaults, ...binding },
    })),
  ];
}

/** As `bound`, but only for objects whose label `case` is the policy's name. */
export function boundToCase(name, { rules = [WIDGETS], ...spec }, ...bindings) {
  const objectSelector = { matchLabels: { case: name } };
  return bound(name, { matchConstraints: { resourceRules: rules, objectSelector }, ...spec }, ...bindings);
}

export const object = (apiVersion, kind, metadata, rest = {}) => ({ apiVersion, kind, metadata, ...rest });

export const namespace = (name, labels) => object('v1', 'Namespace', { name, labels });

export const podSpec = { containers: [{ name: 'app', image: 'app:1' }] };

export const deploymentSpec = {
  selector: { matchLabels: { app: 'a' } },
  template: { metadata: { labels: { app: 'a' } }, spec: podSpec },
};

const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const TEXT = { type: 'string' };
const record = (properties, more) => ({ type: 'object', properties, ...more });
const list = (items, type, more) => ({ type: 'array', items, 'x-kubernetes-list-type': type, ...more });

const MACHINE = record({
  size: { type: 'integer' },
  ratio: { type: 'number' },
  on: { type: 'boolean' },
  note: { ...TEXT, nullable: true },
  limit: { 'x-kubernetes-int-or-string': true },
  plain: list(TEXT),
  tags: list(TEXT, 'set'),
  ports: list(
    record(
      { port: { type: 'integer' }, protocol: { ...TEXT, default: 'TCP' }, name: TEXT },
      { required: ['port'] },
    ),
    'map',
    { 'x-kubernetes-list-map-keys': ['port', 'protocol'] },
  ),
  settings: { type: 'object', additionalProperties: TEXT },
  groups: { type: 'object', additionalProperties: record({ members: list(TEXT) }) },
  whole: record({ a: TEXT, b: TEXT }, { 'x-kubernetes-map-type': 'atomic' }),
  free: ANYTHING,
});

function definition(kind, scope, spec, versions = ['v1']) {
  const plural = `${kind.toLowerCase()}s`;
  return object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    { name: `${plural}.example.com` },
    {
      spec: {
        group: 'example.com',
        scope,
        names: { kind, plural },
        versions: versions.map((name) => ({
          name,
          served: true,
          storage: name === 'v1',
          subresources: { status: {} },
          schema: { openAPIV3Schema: record({ spec, status: ANYTHING }) },
        })),
      },
    },
  );
}

export const DEFINITIONS = [
  definition('Widget', 'Namespaced', ANYTHING, ['v1', 'v2']),
  definition('Gadget', 'Cluster', ANYTHING),
  definition('Machine', 'Namespaced', MACHINE),
];
