// What the tests of audit and of the report writer share.
import { CLI } from '../support/plimsoll.js';
import { start } from '../support/processes.js';

const SCHEMALESS = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };

export function definition(kind, { apiVersion = 'example.com/v1', scope = 'Namespaced' } = {}) {
  const [group, version] = apiVersion.split('/');
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      ...{ group, scope, names: { kind, plural } },
      versions: [{ name: version, served: true, storage: true, schema: SCHEMALESS }],
    },
  };
}

export const install = (plane, ...definitions) =>
  plane.installCrds(plane.write('definitions.json', { apiVersion: 'v1', kind: 'List', items: definitions }));

export const namespace = (name, labels) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

export const on = (resources, { group = '', version = 'v1', operations = ['CREATE', 'UPDATE'] } = {}) => ({
  resourceRules: [{ apiGroups: [group], apiVersions: [version], resources: [resources].flat(), operations }],
});

export const exception = (name, rules, match, expires) => ({
  apiVersion: 'plimsoll.dev/v1',
  kind: 'PolicyException',
  metadata: { name },
  spec: { rules, match, expires, reason: 'for a while' },
});

/** A ValidatingAdmissionPolicy, or with `mutations` a MutatingAdmissionPolicy, and its binding. */
export function native(name, spec, binding = {}) {
  const [apiVersion, kind, defaults, bound] = spec.mutations
    ? ['v1beta1', 'MutatingAdmissionPolicy', { reinvocationPolicy: 'Never' }, {}]
    : ['v1', 'ValidatingAdmissionPolicy', {}, { validationActions: ['Deny'] }];
  const common = { apiVersion: `admissionregistration.k8s.io/${apiVersion}`, metadata: { name } };
  return [
    { ...common, kind, spec: { ...defaults, ...spec } },
    { ...common, kind: `${kind}Binding`, spec: { policyName: name, ...bound, ...binding } },
  ];
}

/** The kubeconfig of a new service account, which may do what the rules say. */
export async function accountWith(plane, name, rules) {
  const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name } };
  await plane.apply([
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } },
    { ...rbac, kind: 'ClusterRole', rules },
    {
      ...{ ...rbac, kind: 'ClusterRoleBinding' },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: 'default' }],
    },
  ]);
  return plane.kubeconfigFor(name, (await plane.must(['create', 'token', name])).trim());
}

/** Creates `count` objects, a few at a time. */
export async function createMany(plane, path, count, objectAt) {
  let next = 0;
  const work = async () => {
    while (next < count) {
      const { status, text } = await plane.api(path, { body: objectAt(next++) });
      if (status !== 201) throw new Error(text);
    }
  };
  await Promise.all(Array.from({ length: 16 }, work));
}

/** Starts `plimsoll controller`. `metric(name)` is the value of one of the series `plimsoll_reports_<name>`. */
export async function startController(args, nodeFlags = []) {
  const controller = start(process.execPath, [...nodeFlags, CLI, 'controller', ...args]);
  const [line] = await controller.until(() => /^\{.*"msg":"ready"\}$/m.exec(controller.output()));
  const metrics = async () => (await fetch(`${JSON.parse(line).url}/metrics`)).text();
  const metric = async (name) => {
    const series = (await metrics()).split('\n').find((text) => text.startsWith(`plimsoll_reports_${name} `));
    return Number(series?.split(' ').at(-1) ?? 0);
  };
  return { ...controller, metrics, metric };
}
