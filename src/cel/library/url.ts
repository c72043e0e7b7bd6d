/** URLs as Go's `net/url` reads them. The WHATWG `URL` normalizes too much to give the same answers. */
import { unescape } from 'node:querystring';
import { setOwn } from '../../json/value.js';
import { explained, fail } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { quote } from '../text.js';
import { Boxed, type PlainMap, type Value } from '../values.js';
import { parseAddress } from './ip-address.js';
import { parsedFromText } from './parsed.js';

interface Parts {
  readonly scheme: string;
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

class Url extends Boxed {
  readonly typeName = 'kubernetes.URL';

  constructor(
    private readonly written: string,
    readonly parts: Parts,
  ) {
    super();
  }
  equals(other: Value): boolean {
    return other instanceof Url && other.written === this.written;
  }
}

const BAD_ESCAPE = /%(?![\da-f]{2}).{0,2}/is;

function checkEscapes(text: string): void {
  const bad = BAD_ESCAPE.exec(text);
  if (bad) fail(`invalid URL escape ${quote(bad[0])}`);
}

function parseHost(host: string): string {
  const isBracketed = host.startsWith('[');
  if (isBracketed && !host.includes(']')) fail("missing ']' in host");
  const port = isBracketed ? host.slice(host.lastIndexOf(']') + 1) : (/:[^:]*$/.exec(host)?.[0] ?? '');
  if (!/^(?::\d*)?$/.test(port)) fail(`invalid port ${quote(port)} after host`);
  checkEscapes(host);
  const escapedAscii = /%(?!25)[0-7][\da-f]/i.exec(host);
  if (escapedAscii) fail(`invalid URL escape ${quote(escapedAscii[0])}`);
  const stray = /[ #/?@\\^`{|}]/.exec(host);
  if (stray) fail(`invalid character ${quote(stray[0])} in host name`);
  if (isBracketed) {
    const address = explained('invalid host', () =>
      parseAddress(unescape(host.slice(1, host.lastIndexOf(']')))),
    );
    if (address.width === 32) fail('invalid IP-literal');
  }
  return unescape(host);
}

function parseAuthority(authority: string): string {
  const at = authority.lastIndexOf('@');
  const [user, host] = [authority.slice(0, Math.max(at, 0)), parseHost(authority.slice(at + 1))];
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(user)) fail('net/url: invalid userinfo');
  checkEscapes(user);
  return host;
}

/** An absolute URL or an absolute path, as in an HTTP request line. */
function split(text: string): Parts {
  if (/[^ -~\u0080-\uffff]/.test(text)) fail('net/url: invalid control character in URL');
  if (text === '') fail('empty url');
  if (text.startsWith(':')) fail('missing protocol scheme');
  const [, name = '', rest = '', query = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?(.*))?$/is.exec(text) ?? [];
  const scheme = name.toLowerCase();
  if (text !== '*' && !rest.startsWith('/')) {
    return scheme === '' ? fail('invalid URI for request') : { scheme, host: '', path: '', query };
  }
  const [, authority = '', path = rest] = (scheme === '' ? null : /^\/\/([^/]*)(.*)$/s.exec(rest)) ?? [];
  const host = parseAuthority(authority);
  checkEscapes(path);
  return { scheme, host, path, query };
}

export function checkRequestUri(text: string): void {
  explained(`parse ${quote(text)}`, () => split(text));
}

function parseUrl(text: string): Url {
  return explained('URL parse error during conversion from string', () => {
    checkRequestUri(text);
    // Kubernetes reads it a second time as a reference, where `#` ends it and `//` starts a host.
    const reference = text.split('#', 1)[0] ?? '';
    const isSchemeless = /^\/\/[^/]/.test(reference);
    const parts = explained(`parse ${quote(text)}`, () => split(isSchemeless ? `x:${reference}` : reference));
    return new Url(
      text.replace(/^[^:/]*:/, (scheme) => scheme.toLowerCase()),
      isSchemeless ? { ...parts, scheme: '' } : parts,
    );
  });
}

function escapedPath(path: string): string {
  if (/^[\w.~!$&'()*+,;=:@[\]%/-]*$/.test(path)) return path;
  // One character for each byte, since an escape need not be UTF-8.
  const bytes = Buffer.from(path)
    .toString('latin1')
    .replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return bytes.replace(/[^\w.~$&+,/:;=@-]+/g, (run) =>
    Buffer.from(run, 'latin1').toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

function parseQuery(query: string): PlainMap {
  const values: Record<string, string[]> = {};
  for (const pair of query.split('&')) {
    if (pair === '' || pair.includes(';') || BAD_ESCAPE.test(pair)) continue;
    const [key = '', ...rest] = pair.replaceAll('+', ' ').split('=');
    const name = unescape(key);
    if (!Object.hasOwn(values, name)) setOwn(values, name, []);
    values[name]?.push(unescape(rest.join('=')));
  }
  return values;
}

const getter = (signature: string, read: (parts: Parts) => Value) =>
  overload(`(URL).${signature}`, ({ parts }: Url) => read(parts));

export const url: Library = [
  ...parsedFromText('URL', parseUrl),
  getter('getScheme(): string', ({ scheme }) => scheme),
  getter('getHost(): string', ({ host }) => host),
  getter('getHostname(): string', ({ host }) => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1')),
  getter('getPort(): string', ({ host }) => /:(\d*)$/.exec(host)?.[1] ?? ''),
  getter('getEscapedPath(): string', ({ path }) => escapedPath(path)),
  getter('getQuery(): map<string, list<string>>', ({ query }) => parseQuery(query)),
];
