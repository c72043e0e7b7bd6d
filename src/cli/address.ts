import type { AddressInfo, Server } from 'node:net';

/** With the port that the server took. */
export const urlOf = (scheme: 'http' | 'https', host: string, server: Server): string =>
  `${scheme}://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
