// Policies and bindings that are malformed, or nearly so.
import { bound, WIDGETS } from '../documents.js';
import { applying, patching } from './mutations.js';

const validating = (more) => bound('load', { validations: [{ expression: 'true' }], ...more });
const validation = (more) => validating({ validations: [{ expression: 'true', ...more }] });
const matching = (more) => validating({ matchConstraints: { resourceRules: [WIDGETS], ...more } });
const ruled = (more) => matching({ resourceRules: [{ ...WIDGETS, ...more }] });
const binding = (more) => bound('load', validating()[0].spec, more);
const ref = (more) => binding({ paramRef: { parameterNotFoundAction: 'Deny', ...more } });
const named = (...names) => names.map((name) => ({ name, expression: 'true' }));
const annotations = (...keys) => ({ auditAnnotations: keys.map((key) => ({ key, valueExpression: "'a'" })) });
const mutating = (more) => bound('load', { mutations: [applying('Object{}')], ...more });
const mutation = (item) => mutating({ mutations: [item] });
const VARIABLE = { variables: named('a') };

/** Each is a policy and its binding. */
export const DOCUMENTS = {
  'a plain policy': validating(),
  'no validations': validating({ validations: [] }),
  'only an annotation': validating({ validations: undefined, ...annotations('a') }),
  'an unknown field': validating({ validation: [] }),
  'a null field': validating({ variables: null }),
  'an unknown failure policy': validating({ failurePolicy: 'Deny' }),
  'a blank expression': validation({ expression: ' ' }),
  'a result that is no boolean': validation({ expression: '1 + 1' }),
  'a message that is no string': validation({ messageExpression: '1' }),
  'a message of two lines': validation({ message: 'a\nb' }),
  'a message that ends its line': validation({ message: 'a\n' }),
  'a blank message': validation({ message: ' ' }),
  'an empty message expression': validation({ messageExpression: '' }),
  'an expression of two lines': validation({ expression: 'true &&\ntrue' }),
  'an unknown reason': validation({ reason: 'Conflict' }),
  'params without a kind': validation({ expression: 'params.a == 1' }),
  'an annotation that is a number': validating({ auditAnnotations: [{ key: 'a', valueExpression: '1' }] }),
  'an annotation key twice': validating(annotations('a', 'a')),
  'an annotation key with a slash': validating(annotations('a/b')),
  'a variable twice': validating({ variables: named('a', 'a') }),
  'a variable with a dash': validating({ variables: named('a-b') }),
  'a variable read too early': validating({
    variables: [{ name: 'b', expression: 'variables.a' }, ...named('a')],
  }),
  'a variable of the wrong type': validating({
    ...VARIABLE,
    validations: [{ expression: 'variables.a == 1' }],
  }),
  'a test for a variable': validating({ ...VARIABLE, validations: [{ expression: 'has(variables.a)' }] }),
  'a variable in a condition': validating({
    ...VARIABLE,
    matchConditions: [{ name: 'c', expression: 'variables.a' }],
  }),
  'a condition twice': validating({ matchConditions: named('a', 'a') }),
  'a condition with a space in its name': validating({ matchConditions: named('a b') }),
  'too many conditions': validating({
    matchConditions: named(...Array.from({ length: 65 }, (_, i) => `c${i}`)),
  }),
  'no match constraints': validating({ matchConstraints: undefined }),
  'no rules': matching({ resourceRules: [] }),
  'an unknown match policy': matching({ matchPolicy: 'Loose' }),
  'In without values': matching({ objectSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } }),
  'Exists with values': matching({
    objectSelector: { matchExpressions: [{ key: 'a', operator: 'Exists', values: ['b'] }] },
  }),
  'a malformed label': matching({ namespaceSelector: { matchLabels: { 'a b': 'c' } } }),
  'a malformed label value': matching({
    objectSelector: { matchExpressions: [{ key: 'a', operator: 'In', values: ['*'] }] },
  }),
  'an unknown operation': ruled({ operations: ['PATCH'] }),
  'no groups': ruled({ apiGroups: [] }),
  'a wildcard among groups': ruled({ apiGroups: ['*', 'apps'] }),
  'a wildcard among operations': ruled({ operations: ['*', 'CREATE'] }),
  'an empty version': ruled({ apiVersions: [''] }),
  'an empty resource': ruled({ resources: [''] }),
  'a wildcard beside a subresource': ruled({ resources: ['*', 'pods/exec'] }),
  'an unknown scope': ruled({ scope: 'Global' }),
  'a param kind without its version': validating({ paramKind: { kind: 'ConfigMap' } }),
  'a plain mutation': mutating(),
  'no mutations': mutating({ mutations: [] }),
  'no reinvocation policy': mutating({ reinvocationPolicy: undefined }),
  'a mutation on DELETE': mutating({
    matchConstraints: { resourceRules: [{ ...WIDGETS, operations: ['DELETE'] }] },
  }),
  'a mutation on every operation': mutating({
    matchConstraints: { resourceRules: [{ ...WIDGETS, operations: ['*'] }] },
  }),
  'a patch of the other type': mutation({ ...applying('Object{}'), patchType: 'JSONPatch' }),
  'patches of both types': mutation({ ...patching('[JSONPatch{}]'), ...applying('Object{}') }),
  'a map for an Object': mutation(applying("{'spec': 1}")),
  'a part for an Object': mutation(applying('Object.spec{}')),
  'a field of an Object': mutation(applying('Object{a: Object.a{b: 1}.b}')),
  'Objects of two types in a list': mutation(applying('Object{a: [Object.a{}, Object.b{}]}')),
  'an Object for a JSON Patch': mutation(patching('Object{}')),
  'maps for a JSON Patch': mutation(patching("[{'op': 'remove', 'path': '/a'}]")),
  'a number for a path': mutation(patching('[JSONPatch{path: 1}]')),
  'an Object in a variable': mutating({ variables: [{ name: 'a', expression: 'Object.spec{}' }] }),
  'escapeKey in a variable': mutating({ variables: [{ name: 'a', expression: "jsonpatch.escapeKey('/')" }] }),
  "a variable in a mutation's condition": mutating({
    ...VARIABLE,
    matchConditions: [{ name: 'c', expression: 'variables.a' }],
  }),
  "actions in a mutation's binding": bound('load', mutating()[0].spec, { validationActions: ['Deny'] }),
  'a plain binding': binding(),
  'no actions': binding({ validationActions: [] }),
  'Deny with Warn': binding({ validationActions: ['Deny', 'Warn'] }),
  'an action twice': binding({ validationActions: ['Deny', 'Deny'] }),
  'no policy name': binding({ policyName: '' }),
  'params by name and selector': ref({ name: 'a', selector: {} }),
  'params by neither': ref({}),
  'an unknown action for missing params': ref({ name: 'a', parameterNotFoundAction: 'Warn' }),
};
