// A Pepr module. One action holds all the rules, which is the fastest way to write them.
import { createRequire } from 'node:module';

const { a, Capability, PeprModule } = createRequire(process.env.PEPR_HOME)('pepr');

const RULES = Object.entries({
  'has-an-app': ({ metadata }) => metadata.labels?.app,
  'team-is-a-word': ({ metadata }) => /^[a-z][a-z0-9-]*$/.test(metadata.labels?.team ?? 'a'),
  'own-registry': ({ spec }) => spec.containers.every(({ image }) => image.startsWith('example.com/')),
  'no-latest': ({ spec }) => spec.containers.every(({ image }) => !image.endsWith(':latest')),
  'memory-limit': ({ spec }) => spec.containers.every(({ resources }) => resources?.limits?.memory),
  'cpu-request': ({ spec }) => spec.containers.every(({ resources }) => resources?.requests?.cpu),
  'not-privileged': ({ spec }) =>
    spec.containers.every(({ securityContext }) => !securityContext?.privileged),
  'no-host-network': ({ spec }) => !spec.hostNetwork,
  'no-host-path': ({ spec }) => (spec.volumes ?? []).every(({ hostPath }) => !hostPath),
  'not-root': ({ spec }) => spec.securityContext?.runAsNonRoot,
});

const pods = new Capability({ name: 'pods', description: 'Ten rules', namespaces: [] });
pods
  .When(a.Pod)
  .IsCreatedOrUpdated()
  .Validate((request) => {
    const broken = RULES.filter(([, holds]) => !holds(request.Raw)).map(([name]) => name);
    return broken.length === 0 ? request.Approve() : request.Deny(broken.join(', '));
  });

const pepr = { uuid: 'bench', onError: 'reject', alwaysIgnore: { namespaces: [] } };
new PeprModule({ description: 'Ten rules', pepr }, [pods], { deferStart: true }).start({
  host: '127.0.0.1',
  port: Number(process.env.PORT),
});
