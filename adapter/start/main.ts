// An editor waits for `sharpstep dap` at every launch, so this file is small and the rest are bundles that load when needed.
import type * as Commands from '../cli/commands';
import type * as Dap from '../dap/serve';
import type { WorkerMessage } from '../engine/messages/requests';
import { loadBundle } from './bundles';
import { keepHeapSmall, leaveStartingFlags } from './small-heaps';
import { startEngine } from './start-engine';

function serveDap(): void {
  // The engine takes the longest to be ready, so it goes first.
  const engine = startEngine();
  engine.worker.once('message', keepHeapSmall);
  // By its first event the program has been started, and the parts of Node that this takes are loaded.
  engine.worker.on('message', function onStart({ kind }: WorkerMessage) {
    if (kind !== 'event') return;
    engine.worker.off('message', onStart);
    leaveStartingFlags();
  });
  (loadBundle('dap') as typeof Dap).serveDap(engine);
}

const args = process.argv.slice(2);
if (args.length === 1 && args[0] === 'dap') serveDap();
else void (loadBundle('commands') as typeof Commands).runCommand(args, { script: __filename, serveDap });
