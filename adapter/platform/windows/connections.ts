import type { Socket } from 'node:net';
import { Access, advapi32, iphlpapi, resultOf, withHandle, withProcess } from './win32';

const connectionsWithOwners = 4;
const insufficientBuffer = 122;
/** By address family. .NET reaches an IPv4 address through an IPv6 socket. */
const rows = [
  { family: 2, size: 24, localPort: 8, remotePort: 16, pid: 20 },
  { family: 23, size: 56, localPort: 20, remotePort: 44, pid: 52 },
];
const Token = { query: 8, user: 1, size: 128, sid: 16 };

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

/** The SID, which follows the TOKEN_USER structure. */
function userOf(pid: number): Buffer | undefined {
  const token = withProcess(pid, Access.query, (process) => resultOf(advapi32.OpenProcessToken, process, Token.query));
  return withHandle(token ?? 0, (handle) => {
    const user = Buffer.alloc(Token.size);
    return resultOf(advapi32.GetTokenInformation, handle, Token.user, user, user.length)
      ? user.subarray(Token.sid)
      : undefined;
  });
}

export function comesFromThisUser({ localPort, remotePort }: Socket): boolean {
  const own = userOf(process.pid);
  return ownersOf(remotePort, localPort).some((pid) => {
    const other = userOf(pid);
    return own && other && own.equals(other);
  });
}
