// An editor waits for `sharpstep dap` at every launch, so that path runs none of the other commands' code.
import { serveDap } from '../dap/serve';

if (process.argv[2] === 'dap') serveDap();
