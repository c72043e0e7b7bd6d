import { attempt, EvaluationError } from '../cel/errors.js';
import { startsWith } from '../json/path.js';
import type { Scope } from '../policy/language/scope.js';
import type { PlimsollPolicy, Problem, Validation } from '../policy/model.js';
import { FIELD_TYPES_RULE } from '../policy/rules/field-types.js';
import type { Action } from '../policy/specs.js';
import { outcomeOf, type Finding } from './decision.js';
import { StoredProblems } from './ratchet.js';
import { errorFinding, Subject } from './subject.js';

interface Trouble extends Problem {
  readonly isError?: boolean;
}

const BY_STRENGTH: readonly Action[] = ['Deny', 'Warn', 'Audit'];

export function validateWithPolicy(policy: PlimsollPolicy, subject: Subject): Finding[] {
  const rules = policy.validations.filter((rule) => subject.concerns(rule));
  const met = rules.length > 0 && subject.meets(policy);
  if (typeof met === 'boolean') return met ? rules.flatMap((rule) => judge(rule, policy, subject)) : [];
  const action =
    BY_STRENGTH.find((strongest) => rules.some((rule) => rule.action === strongest)) ?? policy.action;
  return [errorFinding(policy, { name: 'match', action }, met)];
}

function judge(rule: Validation, policy: PlimsollPolicy, subject: Subject): Finding[] {
  const origin = { policy: policy.name, rule: rule.name };
  const troubles = troublesOf(rule, subject.scopeOf(policy));
  if (troubles === undefined) return [];
  if (troubles.length === 0) return [{ ...origin, outcome: 'pass', actions: [] }];

  const stored = storedProblems(rule, policy, subject);
  return troubles.map((trouble): Finding => {
    const { path: field, reason, remedy, isError } = trouble;
    const message = remedy === undefined ? reason : `${reason}; ${remedy}`;
    const finding = isError
      ? errorFinding(policy, rule, reason, field)
      : { ...origin, outcome: outcomeOf([rule.action]), actions: [rule.action], field, message };
    if (finding.actions.length === 0 || !stored?.forgive(trouble, subject.request.object)) return finding;
    return {
      ...finding,
      outcome: 'warn',
      actions: ['Warn'],
      message: `${finding.message ?? ''} (allowed, as it is already stored)`,
    };
  });
}

/** What the rule finds at each of its places; undefined if it applies at none. */
function troublesOf(rule: Validation, scope: Scope): Trouble[] | undefined {
  const failure = (error: EvaluationError): Trouble => {
    const { path, value = null } = scope.place;
    return {
      path,
      value: path.length > 0 ? value : null,
      reason: scope.secrets.explain(error),
      remedy: undefined,
      isError: true,
    };
  };
  scope.place = scope.root;
  const places = attempt(() => rule.places(scope));
  if (places instanceof EvaluationError) return [failure(places)];

  const seen = new Set<string>();
  let troubles: Trouble[] | undefined;
  for (const place of places) {
    scope.place = place;
    const found = attempt(() => (rule.applies(scope) ? rule.check(scope, seen) : undefined));
    if (found === undefined) continue;
    troubles ??= [];
    for (const trouble of found instanceof EvaluationError ? [failure(found)] : found) troubles.push(trouble);
    if (scope.isSpent()) break;
  }
  return troubles;
}

/** What the rule finds when the stored object is judged as an update to itself. */
function storedProblems(
  rule: Validation,
  policy: PlimsollPolicy,
  subject: Subject,
): StoredProblems | undefined {
  const { request, context } = subject;
  if (request.operation !== 'UPDATE' || rule.action !== 'Deny' || !rule.ratchets) return undefined;
  const stored = new Subject({ ...request, object: request.oldObject }, context);
  const problems = stored.meets(policy) === true ? troublesOf(rule, stored.scopeOf(policy)) : undefined;
  // An error that names no field cannot be told from another, so forgiving it would lift the rule for good.
  return (
    problems &&
    new StoredProblems(
      problems.filter(({ isError, path }) => !isError || path.length > 0),
      request.oldObject,
    )
  );
}

/** Rules read a mistyped field as absent. What they then say about it would only mislead. */
export function withoutEchoes(findings: Finding[]): Finding[] {
  const mistyped = findings.filter(({ rule, outcome }) => rule === FIELD_TYPES_RULE && outcome === 'fail');
  if (mistyped.length === 0) return findings;
  const isEcho = ({ rule, field }: Finding) =>
    rule !== FIELD_TYPES_RULE &&
    field !== undefined &&
    mistyped.some((cause) => startsWith(field, cause.field ?? []));
  return findings.filter((finding) => !isEcho(finding));
}
