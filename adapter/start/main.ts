// An editor waits for `sharpstep dap` at every launch, so this file is small and the rest are bundles that load when needed.
import type * as Commands from '../cli/commands';
import type * as Dap from '../dap/serve';
import { loadBundle } from './bundles';

const serveDap = (): void => (loadBundle('dap') as typeof Dap).serveDap();

const args = process.argv.slice(2);
if (args.length === 1 && args[0] === 'dap') serveDap();
else void (loadBundle('commands') as typeof Commands).runCommand(args, { script: __filename, serveDap });
