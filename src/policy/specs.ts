/** The documents that users write, as they are once `schemas/` has accepted them. */
import type { Json, JsonObject } from '../json/value.js';

export type Operation = 'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT';
export type Action = 'Deny' | 'Warn' | 'Audit';
export type Severity = 'critical' | 'high' | 'medium' | 'low' | 'info';
export type FailurePolicy = 'Fail' | 'Ignore';
export type Reason = 'Invalid' | 'Forbidden' | 'Unauthorized' | 'RequestEntityTooLarge';

export type LabelSelector = Readonly<{
  matchLabels?: Readonly<Record<string, string>>;
  matchExpressions?: readonly Readonly<{
    key: string;
    operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
    values?: readonly string[];
  }>[];
}>;

export interface ResourceRule {
  readonly apiGroups: readonly string[];
  readonly apiVersions: readonly string[];
  readonly resources: readonly string[];
  readonly operations: readonly (Operation | '*')[];
  readonly resourceNames?: readonly string[];
  readonly scope?: 'Cluster' | 'Namespaced' | '*';
}

export interface MatchResources {
  readonly resourceRules?: readonly ResourceRule[];
  readonly excludeResourceRules?: readonly ResourceRule[];
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
  readonly matchPolicy?: 'Exact' | 'Equivalent';
}

export interface NamedExpression {
  readonly name: string;
  readonly expression: string;
}

/** The fields that every format of policy has. */
interface CommonSpec {
  readonly matchConstraints?: MatchResources;
  readonly matchConditions?: readonly NamedExpression[];
  readonly failurePolicy?: FailurePolicy;
  readonly variables?: readonly NamedExpression[];
}

export type OneOrMore<T> = T | readonly T[];

export interface RuleSpec {
  readonly name: string;
  readonly description?: string;
  readonly operations?: readonly Operation[];
  readonly when?: string;
  readonly field?: OneOrMore<string>;
}

export interface ValidationSpec extends RuleSpec {
  readonly action?: Action;
  readonly severity?: Severity;
  readonly ratchet?: boolean;
  readonly message?: string;
  readonly messageExpression?: string;
  readonly remedy?: string;

  readonly required?: readonly string[];
  readonly forbidden?: readonly string[];
  readonly immutable?: readonly string[];
  readonly setOnce?: readonly string[];
  readonly except?: readonly string[];

  readonly expression?: string;
  readonly oneOf?: Json;
  readonly noneOf?: Json;
  readonly minimum?: Json;
  readonly maximum?: Json;
  readonly pattern?: string;
  readonly format?: string;
  readonly unique?: true | string;
  readonly exactlyOneOf?: Json;
  readonly schema?: JsonObject;
}

export interface PatchOperationSpec {
  readonly op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  readonly path: string;
  readonly from?: string;
  readonly value?: Json;
}

export interface MutationSpec extends RuleSpec {
  readonly defaults?: JsonObject | string;
  readonly finalizers?: readonly string[];
  readonly labels?: Readonly<Record<string, string | null>>;
  readonly annotations?: Readonly<Record<string, string | null>>;
  readonly versionLabels?: { readonly prefix: string; readonly version: string; readonly text?: string };
  readonly jsonPatch?: string | readonly PatchOperationSpec[];
}

export interface PolicySpec extends CommonSpec {
  readonly description?: string;
  readonly extends?: string;
  readonly operations?: readonly Operation[];
  readonly unless?: string;
  readonly action?: Action;
  readonly params?: JsonObject;
  readonly fields?: JsonObject;
  readonly sensitive?: readonly string[];
  readonly cluster?: ClusterSpec;
  readonly functions?: readonly (NamedExpression & { readonly args: readonly string[] })[];
  readonly mutations?: readonly MutationSpec[];
  readonly validations?: readonly ValidationSpec[];
}

export interface ClusterSpec extends ParamKind {
  /** CEL. */
  readonly name: string;
}

export interface ExceptionSpec {
  readonly rules: readonly string[];
  readonly match: Readonly<
    Partial<Record<'namespaces' | 'names' | 'kinds' | 'users' | 'groups', readonly string[]>> & {
      objectSelector?: LabelSelector;
    }
  >;
  readonly reason: string;
  readonly expires: string;
}

export interface ParamKind {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface NativeSpec extends CommonSpec {
  readonly matchConstraints: MatchResources;
  readonly paramKind?: ParamKind;
}

export interface ValidatingPolicySpec extends NativeSpec {
  readonly validations?: readonly {
    readonly expression: string;
    readonly message?: string;
    readonly messageExpression?: string;
    readonly reason?: Reason;
  }[];
  readonly auditAnnotations?: readonly { readonly key: string; readonly valueExpression: string }[];
}

export type PatchType = 'ApplyConfiguration' | 'JSONPatch';

export interface MutatingPolicySpec extends NativeSpec {
  readonly reinvocationPolicy: 'Never' | 'IfNeeded';
  readonly mutations: readonly {
    readonly patchType: PatchType;
    readonly applyConfiguration?: { readonly expression: string };
    readonly jsonPatch?: { readonly expression: string };
  }[];
}

export interface ParamRef {
  readonly name?: string;
  readonly namespace?: string;
  readonly selector?: LabelSelector;
  readonly parameterNotFoundAction?: 'Allow' | 'Deny';
}

export interface BindingSpec {
  readonly policyName: string;
  readonly paramRef?: ParamRef;
  readonly matchResources?: MatchResources;
  readonly validationActions?: readonly Action[];
}
