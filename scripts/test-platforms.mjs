// Runs the debugger's tests under emulators: `npm run test:platforms -- [TARGET]... [RUNTIME]... [FILE.test.ts]... [OPTION]...`
// The runtime is by default the SDK's. The options are mocha's.
import esbuild from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import settings from '../.mocharc.cjs';
import { sdkMajor } from './lib/dotnet-root.mjs';
import { emulatorOf } from './lib/emulators/index.mjs';
import { isRuntime, orElse, runtimeVariables } from './lib/mocha.mjs';
import { fail, inRoot, root } from './lib/project.mjs';
import { hostTarget, targets } from './lib/targets.mjs';

/** How many times as long a test may take. */
const slowness = 4;

const isTarget = (argument) => Object.hasOwn(targets, argument);

async function transpile(target) {
  const files = ['adapter', 'extension', 'test'].flatMap((folder) =>
    fs
      .readdirSync(inRoot(folder), { recursive: true })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => path.join(folder, file)),
  );
  const options = { loader: 'ts', format: 'cjs', target: 'node20.19', sourcemap: 'inline', sourcesContent: false };
  await Promise.all(
    files.map(async (file) => {
      const { code } = await esbuild.transform(fs.readFileSync(inRoot(file)), {
        ...options,
        sourcefile: path.basename(file),
        supported: { 'dynamic-import': false },
      });
      const output = inRoot('build', 'platforms', target, 'transpiled', `${file}.js`);
      fs.mkdirSync(path.dirname(output), { recursive: true });
      fs.writeFileSync(output, code);
    }),
  );
}

const args = process.argv.slice(2);
const firstOption = args.findIndex((argument) => argument.startsWith('-'));
const options = firstOption < 0 ? [] : args.splice(firstOption);
const tests = orElse(
  args.filter((argument) => !isTarget(argument) && !isRuntime(argument)),
  ['test/debugger/**/*.test.ts', '--parallel', '--jobs', '2'],
);
const required = settings.require.map((each) => (each === 'tsx/cjs' ? 'scripts/lib/emulators/transpiled.cjs' : each));
const mocha = [
  ...['node_modules/mocha/bin/mocha.js', '--no-config', ...required.flatMap((file) => ['--require', `./${file}`])],
  ...['--timeout', String(slowness * settings.timeout), '--slow', String(slowness * settings.slow)],
];

const failed = [];
const emulated = Object.keys(targets).filter((target) => target !== hostTarget);
for (const target of orElse(args.filter(isTarget), emulated)) {
  const emulator = await emulatorOf(target);
  await transpile(target);
  for (const runtime of orElse(args.filter(isRuntime), [String(sdkMajor())])) {
    const env = { ...runtimeVariables(runtime, emulator.dotnetRoot), SHARPSTEP_TEST_EMULATOR: emulator.name };
    console.error(`Testing on ${target} with .NET ${runtime}...`);
    const exitCode = await emulator.run('node', [...mocha, ...tests, ...options], { cwd: root, env });
    if (exitCode !== 0) failed.push(`${target} with .NET ${runtime}`);
  }
}
if (failed.length > 0) fail(`Tests failed on ${failed.join(', and on ')}.`);
