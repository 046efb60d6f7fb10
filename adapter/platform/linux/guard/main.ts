// The guard's process: `guard.js PID START-TIME SOCKET`, with the runtime's pipes as descriptors 3 and 4. Its input ends
// with the adapter, which writes to it only once it has detached by itself.
import { rmSync } from 'node:fs';
import { detachAbandoned } from './abandoned';
import { closeOwnEnds, closeStalePipes } from './stale-pipes';

const [pid, startTime = '', sharingSocket = ''] = process.argv.slice(2);
const target = { pid: Number(pid), startTime, argv: [] };
/** What is left then is closed after the next session. */
const closingLimitMs = 500;

let isDetached = false;

function takeOver(): void {
  try {
    // Before the detach, after which another adapter may make a socket of that name.
    rmSync(sharingSocket, { force: true });
  } finally {
    detachAbandoned(target, { toRuntime: 3, fromRuntime: 4 });
  }
}

process.stdin
  .on('error', () => undefined)
  .on('data', () => (isDetached = true))
  .on('close', () => {
    if (!isDetached) takeOver();
    closeOwnEnds(target);
    const exit = (): never => process.exit();
    setTimeout(exit, closingLimitMs);
    closeStalePipes(target).then(exit, exit);
  });
