// Runs a command under another platform's emulator: `npm run on -- TARGET COMMAND...`
import { emulatorOf } from './lib/emulators/index.mjs';
import { fail } from './lib/project.mjs';

const [target, command, ...args] = process.argv.slice(2);
if (command === undefined) fail('Usage: npm run on -- TARGET COMMAND...');

const emulator = await emulatorOf(target);
process.exitCode = await emulator.run(command, args, { cwd: process.env.INIT_CWD ?? process.cwd() });
