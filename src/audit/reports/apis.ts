/** The two APIs for reports. They differ only in their names. */
import type { Client } from '../../kube/client.js';
import type { Resource } from '../../kube/paths.js';

/** In order of preference. */
export const REPORT_APIS = {
  wgpolicyk8s: { apiVersion: 'wgpolicyk8s.io/v1alpha2', kinds: ['PolicyReport', 'ClusterPolicyReport'] },
  openreports: { apiVersion: 'openreports.io/v1alpha1', kinds: ['Report', 'ClusterReport'] },
} as const;

export type ApiName = keyof typeof REPORT_APIS;

export interface ReportApi {
  readonly name: ApiName;
  /** The kind for objects in a namespace, and the kind for the others, as far as each is installed. */
  readonly resources: readonly Resource[];
}

export async function installedApis(client: Client): Promise<ReportApi[]> {
  const apis: ReportApi[] = [];
  for (const name of Object.keys(REPORT_APIS) as ApiName[]) {
    const { apiVersion, kinds } = REPORT_APIS[name];
    const served = await Promise.all(kinds.map((kind) => client.discover(apiVersion, kind)));
    const resources = served.filter((resource) => resource !== undefined);
    if (resources.length > 0) apis.push({ name, resources });
  }
  return apis;
}
