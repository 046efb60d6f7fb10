import type { GateTransport } from '../gate';
import { shipped } from '../shipped';

/** Some versions of Node fill a shorter abstract name up with NULs, and others do not. */
const addressLength = 108;

export const gate: GateTransport = {
  library: shipped('native', 'sharpstep-gate.so'),
  addressOf: (name) => `\0${name}`.padEnd(addressLength, '_'),
  listen: (server, address) => server.listen({ path: address, exclusive: true }).listening,
};
