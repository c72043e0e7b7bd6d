/** Fills in the two configurations of `webhooks/`, and applies them. */
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { listAt, textAt } from '../json/path.js';
import type { JsonObject } from '../json/value.js';
import { nameOf } from '../kinds/resources.js';
import { pathOf, type Client } from '../kube/client.js';
import type { PolicySet } from '../policy/policy-set.js';
import { interestsOf, type Phase } from './interests.js';
import { planNativeHooks, requirementsOf } from './native-hooks.js';
import { planWebhooks, type PlannedWebhook } from './webhook-plan.js';

/** How the API server reaches Plimsoll. */
export interface Endpoint {
  readonly url: string;
  readonly ca: string;
}

const TEMPLATES = { mutate: 'mutating.yaml', validate: 'validating.yaml' };

export function configurationFor(phase: Phase, set: PolicySet, endpoint: Endpoint): JsonObject {
  const template = parse(
    readFileSync(new URL(`../../webhooks/${TEMPLATES[phase]}`, import.meta.url), 'utf8'),
  ) as JsonObject;
  const clientConfig = (path: string) => ({
    url: `${endpoint.url.replace(/\/$/, '')}/${path}`,
    caBundle: Buffer.from(endpoint.ca).toString('base64'),
  });
  const native = planNativeHooks(set.policies.filter((policy) => policy.kind === 'MutatingAdmissionPolicy'));
  const path = phase === 'mutate' && native.length > 0 ? 'mutate/own' : phase;
  const own = planWebhooks(set.policies.flatMap((policy) => interestsOf(policy, phase))).map((plan) => ({
    ...plan,
    path,
  }));
  const webhooks = listAt(template, ['webhooks']).flatMap((model) =>
    (textAt(model, ['reinvocationPolicy']) === 'Never' ? native : own)
      .filter(({ failsClosed }) => failsClosed === (textAt(model, ['failurePolicy']) === 'Fail'))
      .map((plan, index) => ({
        ...filledIn(model as JsonObject, plan, index),
        clientConfig: clientConfig(plan.path),
      })),
  );
  return { ...template, webhooks };
}

function filledIn(model: JsonObject, { filter, rules }: PlannedWebhook, index: number): JsonObject {
  const requirements = filter.namespaceSelectors.flatMap(requirementsOf);
  const conditions =
    filter.conditions.length === 0 ? [] : [{ name: 'policies', expression: filter.conditions.join(' && ') }];
  return {
    ...model,
    name: (textAt(model, ['name']) ?? '').replace('.', index === 0 ? '.' : `-${index + 1}.`),
    rules,
    namespaceSelector: {
      matchExpressions: [...listAt(model, ['namespaceSelector', 'matchExpressions']), ...requirements],
    },
    objectSelector: filter.objectSelector ?? {},
    matchConditions: [...listAt(model, ['matchConditions']), ...conditions],
  };
}

export async function register(client: Client, set: PolicySet, endpoint: Endpoint): Promise<void> {
  for (const phase of ['mutate', 'validate'] as const) {
    const configuration = configurationFor(phase, set, endpoint);
    const plural = `${textAt(configuration, ['kind'])?.toLowerCase() ?? ''}s`;
    await client.apply(
      pathOf({ apiVersion: 'admissionregistration.k8s.io/v1', plural }, '', nameOf(configuration)),
      configuration,
    );
  }
}
