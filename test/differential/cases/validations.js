// What a policy does once it matches: params, failure policies, messages and actions.
import { object, rule } from '../documents.js';

const limits = (name, namespace, most, labels) =>
  object('v1', 'ConfigMap', { name, namespace, labels }, { data: { most } });

export const PARAMS = [
  limits('limits', 'default', '2', { set: 'all' }),
  limits('generous', 'default', '9', { set: 'all' }),
  limits('limits', 'prod', '7'),
  object('example.com/v1', 'Gadget', { name: 'limits' }, { spec: { most: 2 } }),
];

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const GADGET = { apiVersion: 'example.com/v1', kind: 'Gadget' };
const [WARN, AUDIT] = [{ validationActions: ['Warn'] }, { validationActions: ['Audit'] }];

const checks = (...validations) => ({
  validations: validations.map((item) => (typeof item === 'string' ? { expression: item } : item)),
});
const failing = (more) => checks({ expression: 'false', ...more });
const when = (...expressions) => ({
  ...failing(),
  matchConditions: expressions.map((expression, index) => ({ name: `c${index}`, expression })),
});
const annotating = (valueExpression) => ({ auditAnnotations: [{ key: 'note', valueExpression }] });
const ref = (paramRef, more) => ({ paramRef: { parameterNotFoundAction: 'Deny', ...paramRef }, ...more });

const BROKEN = 'object.spec.none == 1';
const HUNDRED = "'xxxxxxxxxx'.replace('x', 'xxxxxxxxxx').split('')";
const RUNAWAY = `[${HUNDRED}].all(l, l.all(a, l.all(b, l.all(c, a == c))))`;
/** A long pattern on a long text is charged much and takes little time. */
const costly = (result) => `!object.spec.text.matches('^${'y'.repeat(3599)}') ? ${result} : ${result}`;

const LIMITED = {
  paramKind: CONFIG_MAP,
  ...checks({
    expression: 'object.spec.size <= int(params.data.most)',
    messageExpression:
      "'%s %s/%s allows %s'.format([params.kind, params.metadata.namespace, params.metadata.name, params.data.most])",
  }),
};

/** Each is a policy and its bindings. A widget of size 5 and a gadget are put to it. */
const PLAIN = {
  passes: [checks('object.spec.size == 5')],
  'no-message': [checks('  object.spec.size < 5 ')],
  message: [failing({ message: ' too large ' })],
  'first-of-several': [checks('true', { expression: 'false', message: 'one', reason: 'Forbidden' }, 'false')],
  ...Object.fromEntries(
    ['Invalid', 'Forbidden', 'RequestEntityTooLarge'].map((reason) => [
      reason.toLowerCase(),
      [failing({ reason })],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries({
      computed: "' size ' + string(object.spec.size) + ' '",
      blank: "' '",
      broken: 'string(object.spec.none)',
      'two-lines': "'a\\nb'",
      longest: 'string(object.spec.text).substring(0, 5120)',
      'too-long': 'string(object.spec.text).substring(0, 5121)',
      runaway: `string(${RUNAWAY})`,
    }).map(([name, messageExpression]) => [
      `message-${name}`,
      [failing({ messageExpression, message: 'fallback' })],
    ]),
  ),
  'warns-of-all': [checks('1 > 2', 'true', '2 > 3', '1 > 2'), WARN],
  'warns-in-quotes': [failing({ message: 'say "é" \\' }), WARN],
  audits: [failing(), AUDIT],
  'warns-and-audits': [failing(), { validationActions: ['Warn', 'Audit'] }],
  'warns-and-denies': [failing(), WARN, { validationActions: ['Deny', 'Audit'] }],
  variables: [
    {
      variables: [
        { name: 'size', expression: 'object.spec.size' },
        { name: 'twice', expression: 'variables.size * 2' },
        { name: 'unread', expression: BROKEN },
        { name: 'maybe', expression: 'object.spec.?none' },
      ],
      ...checks({
        expression: 'variables.twice < 10 || variables.maybe.hasValue()',
        messageExpression: 'string(variables.twice)',
      }),
    },
  ],
  'variable-twice': [
    {
      variables: ['1', '2'].map((expression) => ({ name: 'a', expression })),
      ...failing({ messageExpression: 'string(variables.a)' }),
    },
  ],
  'condition-holds': [when('object.spec.size == 5', 'true')],
  'condition-false-beside-broken': [when(BROKEN, 'false')],
  annotation: [annotating("'size ' + string(object.spec.size)")],
  'annotation-null': [annotating('null')],
  'params-by-name': [LIMITED, ref({ name: 'limits' })],
  'params-elsewhere': [LIMITED, ref({ name: 'limits', namespace: 'prod' })],
  'params-by-selector': [LIMITED, ref({ selector: { matchLabels: { set: 'all' } }, namespace: 'default' })],
  'params-each': [
    { ...LIMITED, validations: [{ ...LIMITED.validations[0], expression: 'false' }] },
    ref({ selector: { matchLabels: { set: 'all' } }, namespace: 'default' }, WARN),
  ],
  'params-all': [LIMITED, ref({ selector: {}, namespace: 'prod' })],
  'params-optional': [LIMITED, ref({ name: 'none', parameterNotFoundAction: 'Allow' })],
  'params-unreferenced': [{ paramKind: CONFIG_MAP, ...checks('params != null') }],
  'params-undeclared': [failing(), ref({ name: 'none' })],
  'params-in-condition': [
    { ...when("params.data.most == '2'"), paramKind: CONFIG_MAP },
    ref({ name: 'limits', namespace: 'default' }),
  ],
  'params-of-cluster': [
    { paramKind: GADGET, ...checks('object.spec.size <= params.spec.most') },
    ref({ name: 'limits' }),
  ],
};

/** Each of these goes wrong, and is tried under both failure policies and with each action. */
const FAULTY = {
  error: [checks(BROKEN)],
  'error-then-failure': [checks(BROKEN, 'false')],
  'variable-error': [
    {
      variables: [
        { name: 'a', expression: BROKEN },
        { name: 'b', expression: '!variables.a' },
      ],
      ...checks('variables.b'),
    },
  ],
  'condition-error': [when('true', BROKEN)],
  'condition-errors': [when(BROKEN, 'object.spec.other == 1')],
  'annotation-error': [annotating('string(object.spec.none)')],
  'params-missing': [LIMITED, ref({ name: 'none' })],
  'params-unselected': [LIMITED, ref({ selector: { matchLabels: { set: 'none' } } })],
  'params-misplaced': [{ paramKind: GADGET, ...failing() }, ref({ name: 'limits', namespace: 'prod' })],
  'params-unknown': [{ paramKind: { ...GADGET, kind: 'Nothing' }, ...failing() }, ref({ name: 'limits' })],
  'over-limit': [checks('object.spec.text.matches(string(object.spec.text))')],
  'over-budget': [checks('false', ...Array(12).fill(costly('true')))],
  'conditions-over-budget': [when(BROKEN, ...Array(3).fill(costly('true')))],
  'annotations-over-budget': [
    {
      auditAnnotations: Array.from({ length: 12 }, (_, i) => ({
        key: `k${i}`,
        valueExpression: costly("'a'"),
      })),
    },
  ],
  'messages-over-budget': [
    checks(...Array(12).fill({ expression: 'false', messageExpression: costly("'m'") })),
  ],
};

const faulty = Object.entries(FAULTY).flatMap(([name, [spec, binding]]) =>
  [
    ['Fail', 'Deny'],
    ['Fail', 'Warn'],
    ['Fail', 'Audit'],
    ['Ignore', 'Deny'],
  ].map(([failurePolicy, action]) => [
    `${name}-${failurePolicy}-${action}`.toLowerCase(),
    [
      { ...spec, failurePolicy },
      { ...binding, validationActions: [action] },
    ],
  ]),
);

export const RULES = [{ ...rule('example.com', 'widgets'), resources: ['widgets', 'gadgets'] }];

export const VALIDATIONS = { ...PLAIN, ...Object.fromEntries(faulty) };

export const subjectsOf = (name) =>
  (name.startsWith('params') ? ['Widget', 'Gadget'] : ['Widget']).map((kind) =>
    object(
      'example.com/v1',
      kind,
      { name: 'new', labels: { case: name } },
      { spec: { size: 5, text: 'x'.repeat(10_000) } },
    ),
  );
