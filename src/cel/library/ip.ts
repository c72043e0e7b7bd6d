import { explained, fail } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { quote } from '../text.js';
import { parseAddress, type IpAddress } from './ip-address.js';
import { parsedFromText } from './parsed.js';

export function parseIp(text: string): IpAddress {
  const context = `IP Address ${quote(text)} parse error during conversion from string`;
  const address = explained(context, () => parseAddress(text));
  if (address.zone !== undefined) fail(`IP address ${quote(text)} with zone value is not allowed`);
  if (address.isMappedIPv4) fail(`IPv4-mapped IPv6 address ${quote(text)} is not allowed`);
  return address;
}

const isLoopback = ({ width, bits }: IpAddress) => (width === 32 ? bits >> 24n === 127n : bits === 1n);
const isMulticast = ({ width, bits }: IpAddress) =>
  width === 32 ? bits >> 28n === 0xen : bits >> 120n === 0xffn;
const isBroadcast = ({ width, bits }: IpAddress) => width === 32 && bits === 0xffffffffn;
const isUnspecified = ({ bits }: IpAddress) => bits === 0n;

const isLinkLocalUnicast = ({ width, bits }: IpAddress) =>
  width === 32 ? bits >> 16n === 0xa9fen : ((bits >> 112n) & 0xffc0n) === 0xfe80n;

const isLinkLocalMulticast = ({ width, bits }: IpAddress) =>
  width === 32 ? bits >> 8n === 0xe00000n : ((bits >> 112n) & 0xff0fn) === 0xff02n;

const isGlobalUnicast = (address: IpAddress) =>
  ![isUnspecified, isBroadcast, isLoopback, isMulticast, isLinkLocalUnicast].some((is) => is(address));

const CLASSES = { isUnspecified, isLoopback, isLinkLocalUnicast, isLinkLocalMulticast, isGlobalUnicast };

export const ip: Library = [
  ...parsedFromText('IP', parseIp),
  ...Object.entries(CLASSES).map(([name, test]) => overload(`(IP).${name}(): bool`, test)),
  overload('ip.isCanonical(string): bool', (text: string) => parseIp(text).text() === text),
  overload('(IP).family(): int', ({ width }: IpAddress) => (width === 32 ? 4 : 6)),
];
