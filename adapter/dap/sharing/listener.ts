import type { Socket } from 'node:net';
import type { ProcessToDebug } from '../../launch/process-to-debug';
import { platform } from '../../platform';

/** Takes more clients for this program, until the result is called. Where none can come, it is debugged all the same. */
export function acceptClients({ pid, temporaryFolder }: ProcessToDebug, accept: (socket: Socket) => void): () => void {
  const program = platform.processes.find(pid);
  const server = process.getBuiltinModule('node:net').createServer(accept);
  server.on('error', () => undefined);
  const close = (): void => void (server.listening && server.close());
  if (!program || !platform.sharing.listen(server, platform.sharing.addressOf(program, temporaryFolder))) close();
  return close;
}
