// The guard's process: `guard.js PID START-TIME SOCKET`, with the runtime's pipes as descriptors 3 and 4.
import { rmSync } from 'node:fs';
import { detachAbandoned } from './abandoned';

const [pid, startTime = '', sharingSocket = ''] = process.argv.slice(2);

process.stdin
  .on('error', () => undefined)
  .on('close', () => {
    try {
      // Before the detach, after which another adapter may make a socket of that name.
      rmSync(sharingSocket, { force: true });
    } finally {
      detachAbandoned({ pid: Number(pid), startTime, argv: [] }, { toRuntime: 3, fromRuntime: 4 });
    }
  })
  .resume();
