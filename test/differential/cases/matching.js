// Policies that each match something else, and requests that are put to all of them at once.
import { bound, deploymentSpec, namespace, object, podSpec, rule, WIDGETS } from '../documents.js';

const widget = (name, place = 'prod', labels, version = 'v1') =>
  object(`example.com/${version}`, 'Widget', { name, namespace: place, labels }, { spec: {} });
const gadget = (name) => object('example.com/v1', 'Gadget', { name }, { spec: {} });
const pod = object('v1', 'Pod', { name: 'stored', namespace: 'prod' }, { spec: podSpec });
const deployment = object(
  'apps/v1',
  'Deployment',
  { name: 'stored', namespace: 'prod' },
  { spec: deploymentSpec },
);
const autoscaler = (version) =>
  object(
    `autoscaling/${version}`,
    'HorizontalPodAutoscaler',
    { name: 'new', namespace: 'prod' },
    {
      spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'stored' } },
    },
  );
const event = object(
  'events.k8s.io/v1',
  'Event',
  { name: 'new', namespace: 'prod' },
  {
    ...{ eventTime: '2025-01-01T00:00:00.000000Z', type: 'Normal', reason: 'R', action: 'A' },
    ...{ reportingController: 'example.com/c', reportingInstance: 'c', regarding: { namespace: 'prod' } },
  },
);

export const FIXTURES = [
  namespace('prod', { env: 'prod' }),
  namespace('dev', { env: 'dev', team: 'a' }),
  widget('stored', 'prod', { tier: 'gold' }),
  gadget('stored'),
  pod,
  deployment,
];

const relabel = (labels) => ({ metadata: { labels } });

/** None changes anything. `of` is an object that is stored, and `body` a patch or a subresource. */
export const REQUESTS = {
  'create a widget': { create: widget('new') },
  'create a labelled widget elsewhere': { create: widget('special', 'dev', { tier: 'gold' }) },
  'create a widget in a plain namespace': { create: widget('new', 'default', { tier: 'iron' }) },
  'create a widget as v2': { create: widget('new', 'prod', undefined, 'v2') },
  'create a widget as someone else': { create: widget('new'), user: 'ann' },
  'change a label': { method: 'PATCH', of: widget('stored'), body: relabel({ tier: 'iron' }) },
  'remove a label as v2': { method: 'PATCH', of: widget('stored', 'prod', {}, 'v2'), body: relabel(null) },
  'update a status': { method: 'PATCH', of: widget('stored'), sub: 'status', body: { status: { a: 1 } } },
  'delete a widget': { method: 'DELETE', of: widget('stored') },
  'delete all widgets': { method: 'DELETE', of: widget('') },
  'create a gadget': { create: gadget('new') },
  'delete a gadget': { method: 'DELETE', of: gadget('stored') },
  'create a namespace': { create: namespace('new', { env: 'prod' }) },
  'relabel a namespace': { method: 'PATCH', of: namespace('prod'), body: relabel({ env: 'dev' }) },
  'delete a namespace': { method: 'DELETE', of: namespace('dev') },
  'update a namespace status': {
    method: 'PATCH',
    of: namespace('prod'),
    sub: 'status',
    body: relabel({ env: 'dev' }),
  },
  'update a deployment': { method: 'PATCH', of: deployment, body: { spec: { replicas: 2 } } },
  'scale a deployment': { method: 'PATCH', of: deployment, sub: 'scale', body: { spec: { replicas: 2 } } },
  'evict a pod': {
    method: 'POST',
    of: pod,
    sub: 'eviction',
    body: object('policy/v1', 'Eviction', pod.metadata),
  },
  'run a command in a pod': { method: 'POST', of: pod, sub: 'exec', query: 'command=ls&stdout=true' },
  'create an autoscaler as v1': { create: autoscaler('v1') },
  'create an autoscaler as v2': { create: autoscaler('v2') },
  'create an event in its newer group': { create: event },
};

const ALL = { operations: ['*'] };
const widgets = (more) => ({ ...WIDGETS, ...ALL, ...more });
const rules = (...resourceRules) => ({ resourceRules });
const where = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });
const SEVERAL = rules(widgets({ resources: ['widgets', 'gadgets'] }), rule('', 'namespaces/*', ALL));
const EVERYTHING = rule('*', '*/*', { ...ALL, apiVersions: ['*'] });

/** Each round is served by itself, so that a wide registration cannot hide a fault in a narrow one. */
export const ROUNDS = {
  rules: {
    creation: { match: rules(widgets({ operations: ['CREATE'] })) },
    deletion: { match: rules(widgets({ operations: ['DELETE'], resources: ['widgets', 'gadgets'] })) },
    named: { match: rules(widgets({ resourceNames: ['stored', 'special'] })) },
    status: { match: rules(widgets({ resources: ['widgets/status'] })) },
    scale: { match: rules(rule('apps', 'deployments/scale')) },
    eviction: { match: rules(rule('', 'pods/eviction')) },
    connect: { match: rules(rule('', 'pods/exec', { operations: ['CONNECT'] })) },
    exact: { match: { ...rules(widgets()), matchPolicy: 'Exact' } },
    v2: { match: rules(widgets({ apiVersions: ['v2'] })) },
    'exact-v2': { match: { ...rules(widgets({ apiVersions: ['v2'] })), matchPolicy: 'Exact' } },
    converted: { match: rules(rule('autoscaling', 'horizontalpodautoscalers', { apiVersions: ['v2'] })) },
    'other-group': { match: rules(rule('', 'events')) },
  },
  selectors: {
    'in-prod': { match: { ...SEVERAL, namespaceSelector: { matchLabels: { env: 'prod' } } } },
    'not-in-prod': { match: { ...SEVERAL, namespaceSelector: where('env', 'NotIn', 'prod') } },
    'by-name': {
      match: { ...SEVERAL, namespaceSelector: where('kubernetes.io/metadata.name', 'In', 'dev', 'new') },
    },
    gold: { match: { ...SEVERAL, objectSelector: { matchLabels: { tier: 'gold' } } } },
    untiered: {
      match: { ...rules(widgets(), rule('', 'pods/*', ALL)), objectSelector: where('tier', 'DoesNotExist') },
    },
    'either-side': {
      match: { ...SEVERAL, objectSelector: where('tier', 'In', 'gold') },
      binding: { objectSelector: where('tier', 'In', 'iron') },
    },
    'bound-to-team': { match: SEVERAL, binding: { namespaceSelector: where('team', 'Exists') } },
    'bound-to-updates': {
      match: rules(EVERYTHING),
      binding: rules(rule('apps', '*', { operations: ['UPDATE'] })),
    },
  },
  wildcards: {
    everything: { match: rules(EVERYTHING) },
    parents: { match: rules({ ...EVERYTHING, resources: ['*'] }) },
    statuses: { match: rules({ ...EVERYTHING, resources: ['*/status'] }) },
    cluster: { match: rules({ ...EVERYTHING, scope: 'Cluster' }) },
    namespaced: { match: rules({ ...EVERYTHING, scope: 'Namespaced' }) },
    'not-widgets': { match: { ...rules(EVERYTHING), excludeResourceRules: [widgets(), rule('', 'events')] } },
    'not-v1': { match: { ...rules(EVERYTHING), excludeResourceRules: [widgets()], matchPolicy: 'Exact' } },
    'not-stored': {
      match: rules(EVERYTHING),
      binding: { excludeResourceRules: [{ ...EVERYTHING, resourceNames: ['stored'] }] },
    },
    'bound-to-v2': { match: rules(widgets()), binding: rules(widgets({ apiVersions: ['v2'] })) },
    'bound-to-exact-v2': {
      match: rules(widgets()),
      binding: { ...rules(widgets({ apiVersions: ['v2'] })), matchPolicy: 'Exact' },
    },
    'by-user': {
      match: SEVERAL,
      conditions: ["request.userInfo.username == 'ann'", 'namespaceObject == null'],
    },
  },
};

/** What a policy saw, in few enough characters that the API server cuts no warning. */
const SEEN = `'%s %s %s/%s %s %s %s'.format([request.operation, object.?apiVersion.orValue('-'), request.resource.version,
  request.?subResource.orValue(''), request.?name.orValue('-'), oldObject != null,
  namespaceObject == null ? '-' : namespaceObject.metadata.?labels.env.orValue('none')])`;

export const warningPolicies = (round) =>
  Object.entries(round).flatMap(([name, { match, binding, conditions = [] }]) =>
    bound(
      name,
      {
        matchConstraints: match,
        matchConditions: conditions.map((expression, index) => ({ name: `c${index}`, expression })),
        validations: [{ expression: 'false', messageExpression: SEEN }],
      },
      { validationActions: ['Warn'], matchResources: binding },
    ),
  );
