import type { Server } from 'node:net';

/** How the library that holds a child's runtime at its start reaches the adapter. native/gate is the other half. */
export interface GateTransport {
  readonly library: string;
  /** As `net.connect` takes it. It leaves no file behind, however the adapter ends. */
  addressOf(name: string): string;
  /** False where that cannot be done. Other users may be able to connect. */
  listen(server: Server, address: string): boolean;
}
