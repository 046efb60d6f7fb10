import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { platform } from '../../platform';
import { Deferred } from '../deferred';

export const loopback = '127.0.0.1';

/** Listens for the one connection of a runner, which is told the port. */
export async function listenForRunner(): Promise<{ port: string; connection: Promise<Socket> }> {
  const connection = new Deferred<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    // A runner that dies resets the connection, and its exit tells more than that does.
    socket.on('error', () => undefined);
    // Runners speak only TCP, which every user of the machine can reach, and a runner says which program to start.
    if (!platform.processes.comesFromThisUser(socket)) return void socket.destroy();
    server.close();
    connection.resolve(socket);
  });
  await once(server.listen(0, loopback), 'listening');
  return { port: String((server.address() as AddressInfo).port), connection: connection.promise };
}
