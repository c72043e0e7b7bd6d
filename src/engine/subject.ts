import type { Path } from '../json/path.js';
import { Scope } from '../policy/language/scope.js';
import type { AdmissionRequest, Family, PlimsollPolicy, Rule } from '../policy/model.js';
import type { Action } from '../policy/specs.js';
import type { Context } from './context.js';
import type { Finding } from './decision.js';
import { conditionsHold, matches } from './match.js';

/** One request as Plimsoll's own policies see it. Policies of one family share their variables. */
export class Subject {
  private readonly scopes = new Map<Family, Scope>();

  constructor(
    readonly request: AdmissionRequest,
    readonly context: Context,
  ) {}

  scopeOf({ family }: PlimsollPolicy): Scope {
    let scope = this.scopes.get(family);
    if (!scope) {
      const { namespace } = this.context;
      scope = new Scope({
        ...family,
        request: this.request,
        namespace: namespace instanceof Error ? null : namespace,
      });
      this.scopes.set(family, scope);
    }
    return scope;
  }

  /** Whether the policy applies to the request; as text, why that could not be told. */
  meets(policy: PlimsollPolicy): boolean | string {
    const matched = matches(policy.match, this.request, this.context);
    if (matched === false) return false;
    const { namespace } = this.context;
    if (policy.needsNamespace && namespace instanceof Error) return namespace.message;
    const scope = this.scopeOf(policy);
    const held = conditionsHold(policy.conditions, scope);
    return typeof held === 'boolean'
      ? held
      : held.map(({ error }) => scope.secrets.explain(error)).join('; ');
  }

  concerns({ operations }: Rule): boolean {
    return operations?.includes(this.request.operation) ?? true;
  }
}

/** A rule that could not be evaluated takes its action if the policy fails closed, and has no effect otherwise. */
export function errorFinding(
  policy: PlimsollPolicy,
  rule: { name: string; action?: Action },
  cause: string,
  field?: Path,
): Finding {
  return {
    policy: policy.name,
    rule: rule.name,
    outcome: 'error',
    actions: policy.failurePolicy === 'Fail' ? [rule.action ?? policy.action] : [],
    message: `could not be evaluated: ${cause}`,
    ...(field && { field }),
  };
}
