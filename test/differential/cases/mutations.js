// MutatingAdmissionPolicies, each with the object that is put to it.
import { deploymentSpec, object, rule } from '../documents.js';

const containers = [
  { name: 'a', image: 'a:1', env: [{ name: 'X', value: '1' }], ports: [{ containerPort: 80 }] },
  { name: 'b', image: 'b:1' },
  { name: 'c', image: 'c:1' },
];
const custom = (kind, spec, version = 'v1') => object(`example.com/${version}`, kind, {}, { spec });

const SUBJECTS = {
  pod: object('v1', 'Pod', { finalizers: ['example.com/a'] }, { spec: { containers, hostname: 'host' } }),
  deployment: object('apps/v1', 'Deployment', {}, { spec: deploymentSpec }),
  configMap: object('v1', 'ConfigMap', {}, { data: { a: '1' } }),
  role: object('rbac.authorization.k8s.io/v1', 'Role', {}),
  machine: custom('Machine', {
    size: 1,
    note: 'n',
    tags: ['a', 'b'],
    ports: [{ port: 80 }],
    settings: { a: '1' },
    free: { list: [1], map: { a: 1 } },
  }),
  widget: custom('Widget', { text: 'a', list: [1, 2, 3], map: { a: 1, 'b/~': 2 }, big: 9007199254740993n }),
  widgetV2: custom('Widget', { text: 'a' }, 'v2'),
};

export const RULES = [
  { ...rule('', 'pods'), resources: ['pods', 'configmaps'] },
  rule('apps', 'deployments'),
  rule('rbac.authorization.k8s.io', 'roles'),
  { ...rule('example.com', 'widgets'), resources: ['widgets', 'machines'] },
];

export const applying = (expression) => ({
  patchType: 'ApplyConfiguration',
  applyConfiguration: { expression },
});
export const patching = (expression) => ({ patchType: 'JSONPatch', jsonPatch: { expression } });

const spec = (fields) => applying(`Object{spec: Object.spec{${fields}}}`);
const metadata = (fields) => applying(`Object{metadata: Object.metadata{${fields}}}`);
const withContainers = (...items) =>
  spec(`containers: [${items.map((fields) => `Object.spec.containers{${fields}}`)}]`);
const named = (...names) => withContainers(...names.map((name) => `name: '${name}', image: 'new'`));

/** Each operation is its `op`, its path, and then its value or, for a move or a copy, its source. */
const operations = (...lines) =>
  patching(
    `[${lines.map((line) => {
      const [op, path, ...rest] = line.split(' ');
      const last = ['move', 'copy'].includes(op)
        ? `from: '${rest[0] ?? ''}'`
        : rest.length > 0 && `value: ${rest.join(' ')}`;
      return `JSONPatch{op: '${op}', path: '${path}'${last ? `, ${last}` : ''}}`;
    })}]`,
  );

export const appending = (text) => spec(`text: object.spec.text + ${text}`);
const BROKEN = spec('text: object.spec.none');

/** The cases of one subject, each a single mutation or else the fields of a case. */
const on = (subject, cases) =>
  Object.entries(cases).map(([name, given]) => [
    `${subject}-${name}`.toLowerCase().replaceAll(' ', '-'),
    { subject: SUBJECTS[subject], ...(given.patchType ? { mutations: [given] } : given) },
  ]);

const paramsFrom = (paramRef, more) => ({
  paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
  mutations: [appending('params.data.most')],
  bindings: [{ paramRef: { namespace: 'default', parameterNotFoundAction: 'Deny', ...paramRef } }],
  ...more,
});
const when = (expression, more) => ({
  matchConditions: [{ name: 'c', expression }],
  mutations: [appending("'+'")],
  ...more,
});
const [IGNORE, AGAIN] = [{ failurePolicy: 'Ignore' }, { reinvocationPolicy: 'IfNeeded' }];

export const MUTATIONS = Object.fromEntries([
  ...on('pod', {
    nothing: applying('Object{}'),
    labels: metadata("labels: {'a/b': 'c'}, annotations: {'d': object.metadata.name}"),
    finalizers: metadata("finalizers: ['example.com/b', 'example.com/a', 'example.com/c']"),
    'finalizer twice': metadata("finalizers: ['example.com/b', 'example.com/b']"),
    'new container': named('z'),
    'same container': named('b'),
    'new before old': named('z', 'b'),
    'new after old': named('a', 'z'),
    reordered: named('c', 'a'),
    'reordered with new': named('y', 'c', 'z', 'b', 'a'),
    'container twice': named('a', 'a'),
    'container without name': withContainers("image: 'new'"),
    'no containers': spec('containers: []'),
    'each container': spec(
      "containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, image: 'mirror/' + c.image, securityContext: Object.spec.containers.securityContext{runAsNonRoot: true}})",
    ),
    sidecar: spec(
      "initContainers: [Object.spec.initContainers{name: 's', image: 's', restartPolicy: 'Always'}]",
    ),
    env: withContainers(
      "name: 'a', env: [Object.spec.containers.env{name: 'Y', value: '2'}, Object.spec.containers.env{name: 'X', value: '3'}]",
    ),
    'port by default protocol': withContainers(
      "name: 'a', ports: [Object.spec.containers.ports{containerPort: 80, name: 'web'}]",
    ),
    'port by other protocol': withContainers(
      "name: 'a', ports: [Object.spec.containers.ports{containerPort: 80, protocol: 'UDP'}]",
    ),
    resources: withContainers(
      "name: 'b', resources: Object.spec.containers.resources{limits: {'memory': '1024Mi'}, requests: {'cpu': 1}}",
    ),
    volume: spec("volumes: [Object.spec.volumes{name: 'v', emptyDir: Object.spec.volumes.emptyDir{}}]"),
    'atomic list': spec("tolerations: [Object.spec.tolerations{operator: 'Exists'}]"),
    'atomic list in item': withContainers("name: 'a', args: ['x']"),
    'atomic map': spec("nodeSelector: {'a': 'b'}"),
    'atomic struct': spec("imagePullSecrets: [Object.spec.imagePullSecrets{name: 's'}]"),
    'atomic ignored': { ...IGNORE, mutations: [spec("nodeSelector: {'a': 'b'}"), named('z')] },
    'unknown field': spec('nope: 1'),
    'number for string': spec('hostname: 1'),
    'list for string': spec("hostname: ['a']"),
    'string for number': spec("priority: '1'"),
    'string for boolean': spec("hostPID: 'yes'"),
    'string for list': spec("containers: 'a'"),
    'list for map': spec("securityContext: ['a']"),
    'string for item': spec("containers: ['a']"),
    'null for string': spec('hostname: null'),
    'null for map': metadata('labels: null'),
    'wrong type name': applying("Object{spec: Object.status{hostname: 'h'}}"),
    'wrong type name in list': spec("containers: [Object.spec.container{name: 'a'}]"),
    'optional fields': spec('?subdomain: object.spec.?hostname, ?hostname: object.spec.?none'),
    'append toleration': operations(
      "add /spec/tolerations/- Object.spec.tolerations{key: 'k', operator: 'Exists'}",
    ),
    'patch unknown field': operations('add /spec/containers/1/nope 1'),
    'patch unknown field ignored': { ...IGNORE, mutations: [operations('add /spec/nope 1')] },
    'patch wrong type': operations('add /spec/hostname 1'),
    'patch to invalid': operations("add /spec/hostname 'Not Valid'"),
  }),
  ...on('deployment', {
    replicas: spec('replicas: object.spec.replicas + 2'),
    template: spec(
      "template: Object.spec.template{metadata: Object.spec.template.metadata{labels: {'b': 'c'}}}",
    ),
    'int or string': spec("strategy: Object.spec.strategy{rollingUpdate: {'maxSurge': 2}}"),
    selector: spec("selector: Object.spec.selector{matchLabels: {'app': 'a'}}"),
    'default returns': operations('remove /spec/revisionHistoryLimit'),
    'on update': {
      ...when("request.operation == 'UPDATE'"),
      mutations: [spec('replicas: oldObject.spec.replicas + object.spec.replicas')],
      update: { spec: { replicas: 3 } },
    },
    'on scale': {
      rules: [rule('apps', 'deployments/scale')],
      isEverywhere: true,
      mutations: [operations('replace /spec/replicas object.spec.replicas * 2')],
      update: { spec: { replicas: 3 } },
      sub: 'scale',
    },
  }),
  ...on('configMap', {
    data: applying("Object{data: {'b': '2'}, immutable: true}"),
    'other kind': applying("Object{kind: 'Secret', data: {'a': '2'}}"),
    namespace: applying(
      "Object{data: {'env': namespaceObject.metadata.labels.env, 'user': request.userInfo.username}}",
    ),
  }),
  ...on('role', { rules: applying('Object{rules: [Object.rules{}]}') }),
  ...on('machine', {
    scalars: spec("size: 9007199254740993, ratio: 0.5, on: true, limit: '5%'"),
    set: spec("tags: ['c', 'a']"),
    keyed: spec("ports: [Object.spec.ports{port: 81}, Object.spec.ports{port: 80, name: 'web'}]"),
    map: spec("settings: {'b': '2'}"),
    'plain list': spec("plain: ['a']"),
    'list in a map': spec("groups: {'g': Object.spec.groups{members: ['a']}}"),
    'atomic struct': spec("whole: Object.spec.whole{a: 'a'}"),
    'schemaless map': spec("free: Object.spec.free{map: {'b': 2}}"),
    'schemaless list': spec('free: Object.spec.free{list: [2]}'),
    'unknown field': spec('nope: 1'),
    null: spec('note: null'),
    'null for number': spec('size: null'),
    'schemaless null': spec('free: Object.spec.free{map: null}'),
    'empty atomic list': spec('plain: []'),
    finalizers: metadata("finalizers: ['example.com/a']"),
    'patch unknown field': operations('add /spec/nope 1'),
  }),
  ...on('widget', {
    add: operations(
      "add /spec/new {'a': [1.5, 2.0]}",
      'add /spec/list/1 9',
      'add /spec/list/- 8',
      'add /spec/text null',
    ),
    'add from the end': operations('add /spec/list/-1 9', 'add /spec/list/-3 8'),
    'add an object': operations('add /spec/new Object.spec.new{a: Object.spec.new.a{b: [1]}}'),
    'add a misnamed object': operations('add /spec/new Object.spec.new{a: Object.b{}}'),
    'add other types': operations(
      "add /spec/a b'a'",
      "add /spec/b duration('90s')",
      'add /spec/c timestamp(0)',
      'add /spec/d 1u',
    ),
    'add without parent': operations('add /spec/none/a 1'),
    'add below a string': operations('add /spec/text/a 1'),
    'add past the end': operations('add /spec/list/4 1'),
    'add at a word': operations('add /spec/list/a 1'),
    'add without slash': operations('add spec 1'),
    escaped: patching("[JSONPatch{op: 'remove', path: '/spec/map/' + jsonpatch.escapeKey('b/~')}]"),
    remove: operations('remove /spec/list/0', 'remove /spec/list/-1', 'remove /spec/map'),
    'remove nothing': operations('remove /spec/none'),
    'remove past the end': operations('remove /spec/list/3'),
    'remove without parent': operations('remove /spec/none/a'),
    replace: operations('replace /spec/list/0 9', 'replace /spec/none 1'),
    'replace past the end': operations('replace /spec/list/3 9'),
    'replace without parent': operations('replace /spec/none/a 9'),
    move: operations('move /spec/moved /spec/big', 'move /spec/list/0 /spec/list/2'),
    'move nothing': operations('move /spec/a /spec/none'),
    'move nowhere': operations('move /spec/none/a /spec/text'),
    'move without source': operations('move /spec/a'),
    copy: operations('copy /spec/map/list /spec/list', 'add /spec/list/- 4', 'copy /spec/a /spec/none'),
    'copy past the end': operations('copy /spec/list/9 /spec/text'),
    'test holds': operations("test /spec/text 'a'", 'test /spec/list [1, 2, 3]', 'add /spec/a 1'),
    'test for null': operations('test /spec/none null', 'add /spec/a 1'),
    'test fails': { mutations: [operations('add /spec/a 1', "test /spec/text 'b'"), appending("'+'")] },
    'test of nothing': operations('test /spec/none 1', 'add /spec/a 1'),
    'test without parent': operations('test /spec/none/a 1'),
    'unknown operation': operations('merge /spec/a 1'),
    'empty patch': patching("object.spec.text == 'a' ? [] : [JSONPatch{op: 'remove', path: '/spec'}]"),
    'patch from a list': patching(
      "object.spec.list.map(i, JSONPatch{op: 'add', path: '/spec/k' + string(i), value: i})",
    ),
    'path that is no string': patching("[JSONPatch{op: 'add', path: object.spec.big, value: 1}]"),
    'schemaless list': spec('list: [4]'),
    once: appending("'+'"),
    'once per write': { mutations: [appending("'+'")], update: { spec: { other: 1 } } },
    'in order': {
      mutations: [
        appending("'1'"),
        operations("replace /spec/text object.spec.text + '2'"),
        appending("'3'"),
      ],
    },
    again: { ...AGAIN, mutations: [appending("'1'"), appending("'2'")] },
    'again only if it still matches': when("object.spec.text == 'a'", AGAIN),
    'again only if still selected': {
      ...AGAIN,
      mutations: [appending("'+'"), operations('remove /metadata/labels/case')],
    },
    'variables afresh': {
      variables: [{ name: 'text', expression: 'object.spec.text' }],
      mutations: [appending('variables.text'), appending('variables.text')],
    },
    'variable error': {
      variables: [{ name: 'v', expression: 'object.spec.none' }],
      mutations: [appending('variables.v')],
    },
    error: BROKEN,
    'error ignored': { ...IGNORE, mutations: [appending("'1'"), BROKEN, appending("'2'")] },
    'half a patch ignored': { ...IGNORE, mutations: [operations('add /spec/a 1', 'remove /spec/none')] },
    'condition false': when('false'),
    'condition error': when('object.spec.none == 1'),
    'condition error ignored': when('object.spec.none == 1', IGNORE),
    'two bindings': {
      mutations: [appending("'+'")],
      bindings: [{}, { matchResources: { namespaceSelector: { matchLabels: { env: 'lab' } } } }],
    },
    'bound elsewhere': {
      mutations: [appending("'+'")],
      bindings: [{ matchResources: { namespaceSelector: { matchLabels: { env: 'prod' } } } }],
    },
    params: paramsFrom({ name: 'limits' }),
    'each of the params': paramsFrom(
      { selector: { matchLabels: { set: 'all' } } },
      { mutations: [applying('Object{spec: {params.metadata.name: params.data.most}}')] },
    ),
    'params missing': paramsFrom({ name: 'none' }),
    'params missing ignored': paramsFrom({ name: 'none' }, IGNORE),
    'params optional': paramsFrom({ name: 'none', parameterNotFoundAction: 'Allow' }),
    'params unknown': paramsFrom(
      { name: 'none' },
      { paramKind: { apiVersion: 'example.com/v1', kind: 'Nothing' } },
    ),
    'as v2': {
      rules: [rule('example.com', 'widgets', { apiVersions: ['v2'] })],
      mutations: [appending('object.apiVersion')],
    },
  }),
  ...on('widgetV2', {
    'as v1': appending('object.apiVersion'),
    'as any version': {
      rules: [rule('example.com', 'widgets', { apiVersions: ['*'] })],
      mutations: [appending('object.apiVersion')],
    },
  }),
]);
