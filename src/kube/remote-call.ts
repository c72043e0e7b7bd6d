/** Calls to a server that a tenant chose. Neither its address nor its answer is ever quoted. */
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import type { Json } from '../json/value.js';
import { withTimeLimit } from './time-limit.js';

/** No stored object is larger than etcd's 1.5 MiB. */
const MAX_ANSWER_MIB = 2;

/** Why a Secret or a server was of no use, in words that are safe to publish. */
export class RemoteFault extends Error {}

/** RBAC keeps the controller from a Secret. That is the administrator's choice, and says nothing of the cluster. */
export class Forbidden extends RemoteFault {}

export type Reading<Value> = Readonly<
  | { value: Value; fault?: never; isForbidden?: never }
  | { value?: never; fault: string; isForbidden: boolean }
>;

/** Turns a `RemoteFault` into data. Any other error is the controller's own, and stays one. */
export const attempt = <Value>(work: Promise<Value>): Promise<Reading<Value>> =>
  work.then(
    (value) => ({ value }),
    (error: unknown) => {
      if (error instanceof RemoteFault)
        return { fault: error.message, isForbidden: error instanceof Forbidden };
      throw error;
    },
  );

export interface Remote {
  readonly url: URL;
  /** Where to connect instead. The Host header and the name in the certificate still come from `url`. */
  readonly address?: string;
  /** The name that the certificate must have instead. */
  readonly serverName?: string;
  readonly authorization?: string;
  readonly tls: Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized'>;
}

interface RemoteCall {
  readonly path: string;
  readonly seconds: number;
  readonly signal: AbortSignal;
}

export const basicAuthorization = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

/** `what` names the text in a fault. */
export function httpsUrl(text: string, what: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && url.username + url.password + url.search + url.hash === '') return url;
  throw new RemoteFault(`${what} is not a plain https URL`);
}

/** One GET on a connection of its own. Anything but status 200 is a fault, so no redirect is followed. */
export function getText(remote: Remote, { path, seconds, signal: outer }: RemoteCall): Promise<string> {
  return withTimeLimit(seconds * 1000, outer, async (signal) => {
    try {
      return await read(await send(remote, path, signal));
    } catch (error) {
      outer.throwIfAborted();
      if (error instanceof RemoteFault) throw error;
      throw new RemoteFault(signal.aborted ? `no answer in ${seconds} s` : wordsFor(error));
    }
  });
}

/** The parser's own message would quote the text. */
export function parseAnswer(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    throw new RemoteFault('the answer is not JSON');
  }
}

function send(remote: Remote, path: string, signal: AbortSignal): Promise<IncomingMessage> {
  const { url, authorization, tls } = remote;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const name = remote.serverName ?? host;
  const headers = { host: url.host, accept: 'application/json', 'user-agent': 'plimsoll' };
  return new Promise((resolve, reject) => {
    request({
      ...tls,
      host: remote.address ?? host,
      port: url.port,
      path: url.pathname.replace(/\/$/, '') + path,
      headers: authorization === undefined ? headers : { ...headers, authorization },
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
      agent: false,
      signal,
    })
      .on('response', resolve)
      .on('error', reject)
      // After a switch of protocols there is neither a response nor an error.
      .on('close', () => reject(new RemoteFault('the server closed the connection')))
      .end();
  });
}

async function read(response: IncomingMessage): Promise<string> {
  if (response.statusCode !== 200) {
    response.destroy();
    throw new RemoteFault(`the server answered HTTP ${response.statusCode ?? 0}`);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_ANSWER_MIB * 2 ** 20) throw new RemoteFault(`the answer is over ${MAX_ANSWER_MIB} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Node's own messages name hosts and quote certificates. Its codes do not. */
function wordsFor(error: unknown): string {
  const { code = 'no code' } = error as NodeJS.ErrnoException;
  if (code === 'ECONNREFUSED') return 'the connection was refused';
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return "the server's name does not resolve";
  if (/^ERR_OSSL|^ERR_INVALID_CHAR/.test(code)) return `the credentials cannot be used (${code})`;
  return /CERT|SIGNATURE/.test(code) ? `TLS failed (${code})` : `the connection failed (${code})`;
}
