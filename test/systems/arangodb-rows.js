// The operator's three rotation tables: what decides a mode, which differences are tolerated, and what follows.
// `wanted` and `current` edit the two pod templates, `has` sets member conditions, and `pod: null` leaves it out.
const SHUTDOWN = 'database.arangodb.com/graceful-shutdown';
const DELAY = 'pod.database.arangodb.com/delay';
const RESTART = ['SetPendingRestart', 'SetRestart'];

const onRestart = { memberPropagationMode: 'on-restart' };
const updateInit = { dbservers: { initContainers: { mode: 'update' } } };
const rotate = { annotations: { 'deployment.arangodb.com/rotate': '' } };
const resizing = (minutes) => ({
  conditions: [
    {
      type: 'PVCResizePending',
      status: 'True',
      lastTransitionTime: new Date(Date.now() - minutes * 60_000).toJSON(),
    },
  ],
});

const pod = (fields) => (spec) => Object.assign(spec, fields);
const server = (fields) => (_, container) => Object.assign(container, fields);
const other = (index, fields) => (spec) => Object.assign(spec.containers[index], fields);
const adding = (field, item) => (_, container) => container[field].push(item);
const probe = (field, fields) => (_, container) => Object.assign(container[field], fields);
const both =
  (...edits) =>
  (...parts) =>
    edits.forEach((edit) => edit(...parts));
const variables = (index, names) => (spec) => {
  const container = spec.containers[index];
  container.env = [...(container.env ?? []), ...names.map((name) => ({ name, value: 'x' }))];
};
const timezone = (name) =>
  both(
    (spec) => spec.volumes.push({ name: 'arangod-timezone', secret: { secretName: name } }),
    adding('volumeMounts', { name: 'arangod-timezone', mountPath: `/${name}` }),
  );

const newImage = server({ image: 'arangodb:3.12.5' });
const newLogLevel = adding('command', '--log.level=requests=DEBUG');
const newScheduler = pod({ schedulerName: 'other' });
const ownProbe = { exec: { command: ['/lifecycle/tools/operator', 'probe', '--ssl'] } };
const hook = { lifecycle: { preStop: { exec: { command: ['true'] } } } };
const lifecycleMount = { name: 'lifecycle', mountPath: '/lifecycle/tools' };
const POD_VARIABLES = ['MY_POD_NAME', 'MY_POD_NAMESPACE', 'MY_NODE_NAME', 'NODE_NAME'];
const OVERRIDES = ['SERVER_GROUP', 'DEPLOYMENT_MODE', 'VERSION', 'ENTERPRISE'].map(
  (it) => `ARANGODB_OVERRIDE_${it}`,
);

const row = (title, given, mode, more = {}) => ({ title, given, mode, ...more });
const changing = (title, wanted, mode, given = {}, more = {}) => row(title, { wanted, ...given }, mode, more);

const DECISIONS = [
  row('already marked for a restart', { has: { Restart: true }, pod: rotate }, 'skipped', {
    reason: 'already marked',
  }),
  row('no ArangoMember', { isAlone: true, pod: rotate }, 'skipped', { reason: 'no ArangoMember' }),
  row(
    'Terminating, held for a shutdown',
    { has: { Terminating: true }, pod: { finalizers: [SHUTDOWN] } },
    'enforced',
  ),
  row('pod deleted, held for a shutdown', { isDeleted: true, pod: { finalizers: [SHUTDOWN] } }, 'enforced'),
  row(
    'pod deleted, but delayed',
    { isDeleted: true, pod: { ...rotate, finalizers: [SHUTDOWN, DELAY] } },
    'skipped',
    { reason: 'being deleted' },
  ),
  row('Terminating, not held', { has: { Terminating: true, PendingRestart: true } }, 'skipped', {
    reason: 'being deleted',
  }),
  row(
    'Terminating, with no pod',
    { has: { Terminating: true, PendingRestart: true }, pod: null },
    'enforced',
  ),
  row('Terminated', { has: { Terminated: true, PendingRestart: true } }, 'skipped', { reason: 'terminated' }),
  row('PendingRestart under always', { has: { PendingRestart: true } }, 'enforced', { reason: 'is pending' }),
  row('PendingRestart under on-restart', { has: { PendingRestart: true }, spec: onRestart }, 'skipped', {
    reason: 'up to date',
  }),
  row('a pod with another UID', { recorded: { uid: 'other' } }, 'enforced', { reason: 'did not make' }),
  row('a recorded pod that is gone', { recorded: { name: 'gone', uid: 'other' } }, 'skipped', {
    reason: 'up to date',
  }),
  row('the rotate annotation, even empty', { pod: rotate }, 'enforced', { reason: 'has the annotation' }),
  row('no spec version', { recorded: { specVersion: '' }, current: null }, 'enforced', {
    reason: 'spec version',
  }),
  row('no wanted template', { wanted: null, has: { PendingTLSRotation: true } }, 'skipped', {
    reason: 'template',
  }),
  row('no template in effect', { current: null, has: { PendingTLSRotation: true } }, 'skipped', {
    reason: 'template',
  }),
  row('PendingTLSRotation', { has: { PendingTLSRotation: true } }, 'enforced', { reason: 'TLS' }),
  row('a resize pending for 4 minutes', { status: () => resizing(4) }, 'enforced', { reason: 'resized' }),
  row('a resize pending for 1 minute', { status: () => resizing(1) }, 'skipped', { reason: 'up to date' }),
  row('equal checksums', {}, 'skipped', { reason: 'up to date', plan: [] }),
];

const inPlace = (action) => ({ actions: [action] });

const DIFFERENCES = [
  changing('schedulerName', newScheduler, 'silent', {}, { reason: 'a change to schedulerName' }),
  changing('terminationGracePeriodSeconds', pod({ terminationGracePeriodSeconds: 9 }), 'silent'),
  changing('an empty securityContext', pod({ securityContext: {} }), 'silent'),
  changing('a securityContext', pod({ securityContext: { runAsUser: 1 } }), 'graceful'),
  changing('affinity', pod({ affinity: { podAffinity: {} } }), 'silent'),
  changing('any init container, under ignore', (spec) => spec.initContainers.pop(), 'silent'),
  changing('a reserved init container, under update', (spec) => spec.initContainers.shift(), 'silent', {
    spec: updateInit,
  }),
  changing('another init container, under update', (spec) => spec.initContainers.pop(), 'graceful', {
    spec: updateInit,
  }),
  changing('a time zone added', timezone('oslo'), 'silent'),
  changing('a time zone changed', timezone('oslo'), 'silent', { current: timezone('lima') }),
  changing('a time zone removed', undefined, 'graceful', { current: timezone('lima') }),
  changing('a time zone on a coordinator', timezone('oslo'), 'graceful', { group: 'coordinators' }),
  changing('a time zone on a single server', timezone('oslo'), 'graceful', {
    group: 'single',
    spec: { mode: 'Single' },
  }),
  changing(
    'a time zone and another volume',
    both(timezone('oslo'), (spec) => spec.volumes.shift()),
    'graceful',
  ),
  changing("the server's lifecycle mount", adding('volumeMounts', lifecycleMount), 'silent'),
  changing("a sidecar's lifecycle mount", other(2, { volumeMounts: [lifecycleMount] }), 'silent'),
  changing('the lifecycle mount for another', server({ volumeMounts: [lifecycleMount] }), 'graceful'),
  changing("the pod's variables on a sidecar", variables(2, POD_VARIABLES), 'silent'),
  changing(
    "the server's own variables",
    variables(0, [...POD_VARIABLES, 'ARANGODB_ZONE', ...OVERRIDES]),
    'silent',
  ),
  changing("the server's variables on a sidecar", variables(2, ['ARANGODB_ZONE']), 'graceful'),
  changing(
    'those and another variable',
    variables(0, ['NODE_NAME', 'C']),
    'graceful',
    {},
    { reason: 'server.env' },
  ),
  changing("the server's ports", server({ ports: [{ containerPort: 1 }] }), 'silent'),
  changing("a sidecar's ports", other(2, { ports: [{ containerPort: 1 }] }), 'graceful'),
  changing('the startup probe', server({ startupProbe: { periodSeconds: 1 } }), 'silent'),
  changing('early connections', adding('command', '--server.early-connections=true'), 'silent'),
  changing(
    'the feature ConfigMap',
    server({ envFrom: [{ configMapRef: { name: 'arangodb-operator-feature-config-map' } }] }),
    'silent',
  ),
  changing('another ConfigMap', server({ envFrom: [{ configMapRef: { name: 'mine' } }] }), 'graceful'),
  changing('the readiness command', probe('readinessProbe', ownProbe), 'silent'),
  changing(
    'the liveness command and threshold',
    probe('livenessProbe', { ...ownProbe, failureThreshold: 9 }),
    'silent',
  ),
  changing('the readiness threshold', probe('readinessProbe', { failureThreshold: 9 }), 'graceful'),
  changing('another probe binary', probe('livenessProbe', { exec: { command: ['/bin/true'] } }), 'graceful'),
  changing('the lifecycle of the server and the exporter', both(server(hook), other(1, hook)), 'silent'),
  changing("a sidecar's lifecycle", other(2, hook), 'graceful'),
  changing('the log level', newLogLevel, 'in-place', {}, inPlace('RuntimeContainerArgsLogLevelUpdate')),
  changing(
    "a sidecar's image",
    other(2, { image: 'new' }),
    'in-place',
    {},
    inPlace('RuntimeContainerImageUpdate'),
  ),
  changing(
    "a gateway's image",
    newImage,
    'in-place',
    { group: 'gateways' },
    inPlace('RuntimeContainerImageUpdate'),
  ),
  changing(
    'tolerations',
    pod({ tolerations: [{ key: 'a' }] }),
    'in-place',
    {},
    inPlace('RuntimeContainerSyncTolerations'),
  ),
  changing('a silent and an in-place difference', both(newScheduler, newLogLevel), 'in-place'),
  changing('an in-place and an untolerated difference', both(newLogLevel, newImage), 'graceful'),
  changing("the server's image", newImage, 'graceful', {}, { reason: 'a change to server.image' }),
  changing('resources', server({ resources: { limits: { cpu: '1' } } }), 'graceful'),
  changing('another argument', both(newLogLevel, adding('command', '--query.cache-mode=on')), 'graceful'),
  changing('nodeSelector', pod({ nodeSelector: { disk: 'fast' } }), 'graceful'),
  changing('a new sidecar', (spec) => spec.containers.push({ name: 'new' }), 'graceful'),
  changing('a renamed sidecar', other(2, { name: 'new' }), 'graceful'),
  changing('reordered variables', (_, { env }) => env.reverse(), 'graceful'),
  changing('reordered volumes', ({ volumes }) => volumes.reverse(), 'graceful'),
];

const leading = (title, wanted, mode, given, plan) => changing(title, wanted, mode, given, { plan });

const ACTIONS = [
  leading('silent', newScheduler, 'silent', {}, ['ArangoMemberUpdatePodStatus']),
  leading('in-place', newLogLevel, 'in-place', {}, ['SetPendingUpdate']),
  leading('in-place, pending', newLogLevel, 'in-place', { has: { PendingUpdate: true } }, []),
  leading('in-place, under way', newLogLevel, 'in-place', { has: { Updating: true }, isBusy: true }, []),
  leading('in-place, failed', newLogLevel, 'in-place', { has: { UpdateFailed: true } }, [
    'SetPendingRestart',
  ]),
  leading(
    'in-place, failed and owed',
    newLogLevel,
    'in-place',
    { has: { UpdateFailed: true, PendingRestart: true }, spec: onRestart },
    [],
  ),
  leading('graceful under always', newImage, 'graceful', {}, RESTART),
  leading('graceful under on-restart', newImage, 'graceful', { spec: onRestart }, ['SetPendingRestart']),
  leading(
    'graceful under an unknown mode',
    newImage,
    'graceful',
    { spec: { memberPropagationMode: 'odd' } },
    ['SetPendingRestart'],
  ),
  leading(
    'graceful, already owed',
    newImage,
    'graceful',
    { has: { PendingRestart: true }, spec: onRestart },
    [],
  ),
  leading('enforced, whatever the mode', undefined, 'enforced', { pod: rotate, spec: onRestart }, RESTART),
];

export const ROWS = [...DECISIONS, ...DIFFERENCES, ...ACTIONS].map((entry, index) => ({
  ...entry,
  name: `row${index}`,
}));
