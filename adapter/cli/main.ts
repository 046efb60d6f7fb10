import { serveDap } from '../dap/serve';

// An editor waits for `sharpstep dap` at every launch, so the other commands are a bundle that it never reads.
const args = process.argv.slice(2);
if (args.length === 1 && args[0] === 'dap') serveDap();
else void import('./commands').then(({ runCommand }) => runCommand(args, { script: __filename, serveDap }));
