// Each platform but this machine's has a module here, which exports the emulator's `name` and these functions:
// - `setUp()` puts the emulator, a Node and a .NET into build/platforms, unless they are there.
// - `dotnetRoot(major)` gives the folder of that platform's .NET of this version.
// - `run(command, args, { cwd, env })` resolves to the exit code, once no process of the run is left.
import { fail, inRoot, runQuietly } from '../project.mjs';
import { hostTarget, requireTarget } from '../targets.mjs';

/** Ready to use, and with dist/ built for it. */
export async function emulatorOf(target) {
  if (requireTarget(target) === hostTarget) fail(`This machine is ${target}, so the command needs no emulator.`);
  if (hostTarget !== 'linux-x64') fail('The emulators run only on Linux x64.');
  runQuietly(process.execPath, [inRoot('scripts', 'build.mjs'), '--target', target]);
  const emulator = await import(`./${target}.mjs`);
  await emulator.setUp();
  return emulator;
}
