import type { AdmissionRequest } from '../policy/model.js';
import type { PolicySet } from '../policy/policy-set.js';
import type { Context } from './context.js';
import type { Finding } from './decision.js';
import { Subject } from './subject.js';
import { onlyReleases } from './termination.js';
import { validateWithNative, type AuditAnnotations } from './validate-native.js';
import { validateWithPolicy, withoutEchoes } from './validate-policy.js';

export interface Validated {
  readonly findings: readonly Finding[];
  readonly auditAnnotations: AuditAnnotations;
}

/** Judges a request by every rule that matches it. */
export function validate(set: PolicySet, request: AdmissionRequest, context: Context): Validated {
  const subject = new Subject(request, context);
  const isRelease = onlyReleases(request);
  const auditAnnotations: AuditAnnotations = new Map();
  const findings = set.candidates(request.resource).flatMap((policy) => {
    if (policy.kind === 'Policy') return isRelease ? [] : validateWithPolicy(policy, subject);
    return validateWithNative(policy, request, context, auditAnnotations);
  });
  return { findings: withoutEchoes(findings), auditAnnotations };
}
