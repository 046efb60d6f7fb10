// The guard's process: `guard.js PID START-TIME`, with the runtime's pipes as descriptors 3 and 4.
import { detachAbandoned } from './abandoned';

const [pid, startTime = ''] = process.argv.slice(2);

process.stdin
  .on('error', () => undefined)
  .on('close', () => detachAbandoned({ pid: Number(pid), startTime, argv: [] }, { toRuntime: 3, fromRuntime: 4 }))
  .resume();
