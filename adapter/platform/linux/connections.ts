import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';

/** The columns of the kernel's TCP sockets. .NET reaches an IPv4 address through an IPv6 socket. */
function tcpSockets(): string[][] {
  return ['tcp', 'tcp6'].flatMap((table) => {
    try {
      const rows = readFileSync(`/proc/net/${table}`, 'latin1').trim().split('\n').slice(1);
      return rows.map((row) => row.trim().split(/\s+/));
    } catch {
      return [];
    }
  });
}

const onLoopback = (port = 0): string => `0100007F:${port.toString(16).toUpperCase().padStart(4, '0')}`;

/** True also on a system that lists no sockets at all. */
export function comesFromThisUser({ localPort, remotePort }: Socket): boolean {
  const sockets = tcpSockets();
  const isOurOtherEnd = ([, from, to, , , , , user, , inode]: string[]): boolean =>
    !!from?.endsWith(onLoopback(remotePort)) &&
    !!to?.endsWith(onLoopback(localPort)) &&
    Number(user) === process.geteuid?.() &&
    // A socket that its owner has closed has no inode, and is listed as root's.
    inode !== '0';
  // A listing that is read while other sockets come and go may skip a row.
  return sockets.length === 0 || sockets.some(isOurOtherEnd) || tcpSockets().some(isOurOtherEnd);
}
