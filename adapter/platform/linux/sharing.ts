// The socket lies beside the runtime's own debugger pipes, so whoever can reach it could have attached a debugger. It is
// removed with them, by the launcher or the guard if the adapter is killed.
import { lstatSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Sharing } from '../sharing';
import { sharingSocketOf } from './debugger-port';

/** Node cuts a longer one short, and so would make a file that nobody looks for. */
const longestAddress = 107;
const ownerOnly = 0o077;

function isOwn(address: string): boolean {
  try {
    const stats = lstatSync(address);
    return stats.isSocket() && stats.uid === process.geteuid?.();
  } catch {
    return false;
  }
}

export const sharing: Sharing = {
  addressOf: (program, temporaryFolder) => path.join(temporaryFolder, sharingSocketOf(program)),
  listen(server, address) {
    if (Buffer.byteLength(address) > longestAddress) return false;
    // A program has one debugger, so this is from one that has died.
    if (isOwn(address)) rmSync(address, { force: true });
    const before = process.umask(ownerOnly);
    try {
      return server.listen({ path: address, exclusive: true }).listening;
    } finally {
      process.umask(before);
    }
  },
  exists: isOwn,
  isOwn,
};
