import type { GateTransport } from '../gate';
import { shipped } from '../shipped';
import { sharing } from './sharing';

export const gate: GateTransport = {
  library: shipped('native', 'sharpstep-gate.dll'),
  addressOf: (name) => `\\\\.\\pipe\\${name}`,
  listen: (server, address) => sharing.listen(server, address),
};
