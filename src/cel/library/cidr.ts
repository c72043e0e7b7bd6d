import { attempt, EvaluationError, explained, fail, noSuchOverload } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { quote } from '../text.js';
import { Boxed, type Value } from '../values.js';
import { parseAddress, type IpAddress } from './ip-address.js';
import { parseIp } from './ip.js';
import { parsedFromText } from './parsed.js';

class Cidr extends Boxed {
  readonly typeName = 'net.CIDR';

  constructor(
    readonly address: IpAddress,
    readonly length: number,
  ) {
    super();
  }
  contains(other: IpAddress): boolean {
    return (
      other.width === this.address.width && other.masked(this.length).equals(this.address.masked(this.length))
    );
  }
  equals(other: Value): boolean {
    return other instanceof Cidr && other.length === this.length && other.address.equals(this.address);
  }
  override text(): string {
    return `${this.address.text()}/${this.length}`;
  }
}

function parsePrefix(text: string): Cidr {
  const slash = text.lastIndexOf('/');
  if (slash < 0) fail("no '/'");
  const [address, length] = [parseAddress(text.slice(0, slash)), text.slice(slash + 1)];
  if (address.zone !== undefined) fail('IPv6 zones cannot be present in a prefix');
  if (!/^(?:0|[1-9]\d*)$/.test(length)) fail(`bad bits after slash: ${quote(length)}`);
  return Number(length) <= address.width
    ? new Cidr(address, Number(length))
    : fail('prefix length out of range');
}

/** The API server says this twice for a syntax error. */
const CONTEXT = 'network address parse error during conversion from string';

export function parseCidr(text: string): Cidr {
  return explained(CONTEXT, () => {
    const cidr = explained(`${CONTEXT}: netip.ParsePrefix(${quote(text)})`, () => parsePrefix(text));
    return cidr.address.isMappedIPv4 ? fail(`IPv4-mapped IPv6 address ${quote(text)} is not allowed`) : cidr;
  });
}

/** A bad address is reported as the API server does here: as a missing overload. */
function containsText(range: Cidr, text: string): boolean {
  const address = attempt(() => parseIp(text));
  return address instanceof EvaluationError ? noSuchOverload() : range.contains(address);
}

const containsRange = (outer: Cidr, inner: Cidr) =>
  outer.length <= inner.length && outer.contains(inner.address);

export const cidr: Library = [
  ...parsedFromText('CIDR', parseCidr),
  overload('(CIDR).containsIP(IP): bool', (range: Cidr, address: IpAddress) => range.contains(address)),
  overload('(CIDR).containsIP(string): bool', containsText),
  overload('(CIDR).containsCIDR(CIDR): bool', containsRange),
  overload('(CIDR).containsCIDR(string): bool', (range: Cidr, text: string) =>
    containsRange(range, parseCidr(text)),
  ),
  overload('(CIDR).ip(): IP', ({ address }: Cidr) => address),
  overload('(CIDR).masked(): CIDR', ({ address, length }: Cidr) => new Cidr(address.masked(length), length)),
  overload('(CIDR).prefixLength(): int', ({ length }: Cidr) => length),
];
