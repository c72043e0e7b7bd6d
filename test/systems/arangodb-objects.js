// The objects that ArangoDB's operator makes for one member.
import { createHash } from 'node:crypto';
import { mergePatch } from '../../src/json/merge.js';
import { conditions } from './fleet.js';

const probe = {
  exec: { command: ['/lifecycle/tools/operator', 'probe'] },
  periodSeconds: 2,
  failureThreshold: 3,
};

const POD_SPEC = {
  initContainers: [
    { name: 'uuid', image: 'operator:1' },
    { name: 'mine', image: 'mine:1' },
  ],
  containers: [
    {
      name: 'server',
      image: 'arangodb:3.12.4',
      command: ['arangod', '--log.level=INFO', '--cache.size=1'],
      env: [
        { name: 'A', value: 'tell-no-one' },
        { name: 'B', value: '2' },
      ],
      volumeMounts: [{ name: 'arangod-data', mountPath: '/data' }],
      readinessProbe: probe,
      livenessProbe: probe,
    },
    { name: 'exporter', image: 'exporter:1' },
    { name: 'sidecar', image: 'sidecar:1' },
  ],
  volumes: [
    { name: 'arangod-data', emptyDir: {} },
    { name: 'tls-keyfile', emptyDir: {} },
  ],
};

/** `edit(spec, ...containers)` changes a copy of the usual pod. */
export function template(edit = () => {}) {
  const spec = JSON.parse(JSON.stringify(POD_SPEC));
  edit(spec, ...spec.containers);
  return { podSpec: { spec }, checksum: createHash('sha256').update(JSON.stringify(spec)).digest('hex') };
}

/** A member's entry in the deployment's status: running, unless `has` or `changes` say otherwise. */
export const memberStatus = (id, { pod, has = {}, ...changes } = {}) =>
  mergePatch(
    {
      id,
      phase: 'Created',
      initialized: true,
      conditions: conditions({ Ready: true, ...has }),
      ...(pod && { pod: { name: pod.metadata.name, uid: pod.metadata.uid, specVersion: 'one' } }),
    },
    changes,
  );

export const arangoMember = (name, wanted = template(), current = template(), metadata = {}) => ({
  apiVersion: 'database.arangodb.com/v1',
  kind: 'ArangoMember',
  metadata: { name, namespace: 'default', ...metadata },
  spec: { template: wanted },
  status: { template: current },
});

export const arangoPod = (deployment, name, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    name,
    namespace: 'default',
    labels: { app: 'arangodb', arango_deployment: deployment },
    ...metadata,
  },
  spec: { containers: [{ name: 'server', image: 'arangodb:3.12.4' }] },
});
