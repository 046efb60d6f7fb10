import type { Server } from 'node:net';
import type { SystemProcess } from './processes';

/** The socket or pipe over which more clients join the adapter that debugs a program. */
export interface Sharing {
  /** It follows from the program alone, as the adapter and whoever joins need not have the same environment. */
  addressOf(program: SystemProcess, temporaryFolder: string): string;
  /** Has the server listen, for this user alone. False where that cannot be done. */
  listen(server: Server, address: string): boolean;
  /** Whether something is there, which is told without opening it. */
  exists(address: string): boolean;
  /** Whether this user has made what is there. Another could have, to pose as an adapter. */
  isOwn(address: string): boolean;
}
