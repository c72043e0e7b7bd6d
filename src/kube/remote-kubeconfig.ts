/**
 * A kubeconfig from a Secret. Whoever can write it must gain nothing of the controller's, so it never meets the
 * Kubernetes client library: the few fields that hold an address or a credential inline are copied out here.
 */
import { load } from 'js-yaml';
import { listAt, textAt, valueAt } from '../json/path.js';
import type { Json } from '../json/value.js';
import { basicAuthorization, httpsUrl, RemoteFault, type Remote } from './remote-call.js';

type Section = 'cluster' | 'context' | 'user';

const RUNS = 'would run a program';
const READS = 'would read a file';

/** Refused in any entry, whether or not the current context uses it. */
const REFUSED: readonly (readonly [Section, field: string, why: string])[] = [
  ['user', 'exec', RUNS],
  ['user', 'auth-provider', RUNS],
  ['user', 'tokenFile', READS],
  ['user', 'token-file', READS],
  ['user', 'client-certificate', READS],
  ['user', 'client-key', READS],
  ['user', 'as', 'would impersonate another user'],
  ['cluster', 'certificate-authority', READS],
  ['cluster', 'proxy-url', 'would go through a proxy'],
];

/** The server and credentials of the current context. */
export function remoteOf(kubeconfig: string): Remote {
  const config = parse(kubeconfig);
  for (const [section, field, why] of REFUSED) {
    if (listAt(config, [`${section}s`]).some((entry) => (valueAt(entry, [section, field]) ?? '') !== ''))
      throw new RemoteFault(`the kubeconfig is refused: its ${field} ${why}`);
  }
  const named = (section: Section, name: string | undefined) =>
    valueAt(
      listAt(config, [`${section}s`]).find((entry) => textAt(entry, ['name']) === name),
      [section],
    );
  const context = named('context', textAt(config, ['current-context']));
  const cluster = context && named('cluster', textAt(context, ['cluster']));
  if (!cluster) throw new RemoteFault("the kubeconfig's current context names no cluster");
  const user = named('user', textAt(context, ['user']));
  return {
    url: httpsUrl(textAt(cluster, ['server']) ?? '', "the kubeconfig's server"),
    serverName: textAt(cluster, ['tls-server-name']) || undefined,
    authorization: authorizationOf(user),
    tls: {
      ca: dataAt(cluster, 'certificate-authority-data'),
      cert: dataAt(user, 'client-certificate-data'),
      key: dataAt(user, 'client-key-data'),
      rejectUnauthorized: valueAt(cluster, ['insecure-skip-tls-verify']) !== true,
    },
  };
}

function parse(kubeconfig: string): Json {
  try {
    return load(kubeconfig) as Json;
  } catch {
    // The parser's own message would quote the text, credentials and all.
    throw new RemoteFault('the kubeconfig is not one YAML document');
  }
}

function dataAt(entry: Json | undefined, field: string): Buffer | undefined {
  const encoded = textAt(entry, [field]);
  return encoded ? Buffer.from(encoded, 'base64') : undefined;
}

function authorizationOf(user: Json | undefined): string | undefined {
  const [token, name] = [textAt(user, ['token']), textAt(user, ['username'])];
  if (token) return `Bearer ${token.trim()}`;
  return name ? basicAuthorization(name, textAt(user, ['password']) ?? '') : undefined;
}
