const REVIEW = {
  apiVersion: 'admission.k8s.io/v1',
  kind: 'AdmissionReview',
  request: {
    uid: '1',
    operation: 'CREATE',
    kind: { group: 'kubermatic.k8c.io', version: 'v1', kind: 'Cluster' },
    resource: { group: 'kubermatic.k8c.io', version: 'v1', resource: 'clusters' },
    object: {
      metadata: { name: 'harbour', labels: { 'project-id': 'docks' } },
      spec: { humanReadableName: 'Harbour', version: 'latest', cloud: { dc: 'north', bringyourown: {} } },
    },
  },
};

/** A command with which a newcomer can see a denial, with no cluster. */
export const sampleRequest = (url: string): string =>
  `\nPlimsoll is serving its shipped packs. To see it refuse a cluster whose version is "latest":\n\n  curl -sk ${url}/validate -d '${JSON.stringify(REVIEW)}'\n`;
