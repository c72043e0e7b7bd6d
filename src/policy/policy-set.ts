import type { JsonObject } from '../json/value.js';
import { isKind } from '../kinds/resources.js';
import type { Exception, GroupVersionResource, Policy } from './model.js';
import type { SourceDocument } from './source.js';

export const OWN_GROUP = 'plimsoll.dev';

/** Everything that was loaded, compiled. It never changes, so it can be swapped whole. */
export class PolicySet {
  /** By name, so that no result depends on the order of loading. */
  readonly policies: readonly Policy[];
  /** The CustomResourceDefinitions among `objects`. */
  readonly definitions: readonly JsonObject[];

  private readonly byResource = new Map<string, Policy[]>();

  constructor(
    policies: readonly Policy[],
    /** The other objects in the policy files: params, Namespaces and CustomResourceDefinitions. */
    readonly objects: readonly JsonObject[] = [],
    /** Expired ones too: only a request's own time can tell. */
    readonly exceptions: readonly Exception[] = [],
    /** The Policies as written, for compiling one that extends them. */
    readonly sources: readonly SourceDocument[] = [],
  ) {
    const order = (policy: Policy) => `${policy.name} ${policy.kind}`;
    this.policies = policies.toSorted((a, b) => (order(a) < order(b) ? -1 : 1));
    this.definitions = objects.filter((object) =>
      isKind(object, 'apiextensions.k8s.io', 'CustomResourceDefinition'),
    );

    const resourcesOf = new Map(this.policies.map((policy) => [policy, resourceNames(policy)]));
    for (const name of new Set(['*', ...[...resourcesOf.values()].flatMap((names) => [...names])]))
      this.byResource.set(name, []);
    for (const [policy, names] of resourcesOf) {
      for (const name of names.has('*') ? this.byResource.keys() : names)
        this.byResource.get(name)?.push(policy);
    }
  }

  /** The policies that could match a resource. Those for other kinds cost a request nothing. */
  candidates({ group, resource }: GroupVersionResource): readonly Policy[] {
    // A policy that could block Plimsoll's own kinds could block its own repair.
    if (group === OWN_GROUP) return [];
    return this.byResource.get(resource) ?? this.byResource.get('*') ?? [];
  }
}

const resourceNames = ({ match }: Policy) =>
  new Set(
    match.resourceRules?.flatMap(({ resources }) => resources.map((name) => name.split('/', 1)[0] ?? '')),
  );
