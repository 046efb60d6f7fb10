import type { Socket } from 'node:net';
import { belongsToThisUser } from './users';
import { iphlpapi } from './win32';

const connectionsWithOwners = 4;
const insufficientBuffer = 122;
/** By address family. .NET reaches an IPv4 address through an IPv6 socket. */
const rows = [
  { family: 2, size: 24, localPort: 8, remotePort: 16, pid: 20 },
  { family: 23, size: 56, localPort: 20, remotePort: 44, pid: 52 },
];

function ownersOf(localPort: number | undefined, remotePort: number | undefined): number[] {
  return rows.flatMap((row) => {
    const size = Uint32Array.of(2 ** 16);
    let table: Buffer;
    do table = Buffer.alloc(size[0] ?? 0);
    while (iphlpapi.GetExtendedTcpTable(table, size, 0, row.family, connectionsWithOwners, 0) === insufficientBuffer);
    return Array.from({ length: table.readUInt32LE() }, (_, index) => table.subarray(4 + index * row.size))
      .filter(
        (each) => each.readUInt16BE(row.localPort) === localPort && each.readUInt16BE(row.remotePort) === remotePort,
      )
      .map((each) => each.readUInt32LE(row.pid));
  });
}

export const comesFromThisUser = ({ localPort, remotePort }: Socket): boolean =>
  ownersOf(remotePort, localPort).some(belongsToThisUser);
