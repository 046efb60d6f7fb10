// Runs the debugger's tests on other runtimes than the SDK's: `npm run test:runtimes -- [RUNTIME]... [FILE.test.ts]...`
import { dotnetRootOf } from './lib/dotnet-root.mjs';
import { isRuntime, orElse, runMocha, runtimeVariables } from './lib/mocha.mjs';
import { fail } from './lib/project.mjs';

const args = process.argv.slice(2);
const runtimes = orElse(args.filter(isRuntime), ['8', '9', '11', '11-async']);
// Projects are built by the SDK, for its own runtime.
const tests = orElse(
  args.filter((argument) => !isRuntime(argument)),
  ['test/debugger/**/*.test.ts', '--ignore', 'test/debugger/projects/**'],
);

const failed = runtimes.filter((runtime) => {
  const env = runtimeVariables(runtime, dotnetRootOf);
  console.error(`Testing on .NET ${runtime}...`);
  return runMocha(tests, env) !== 0;
});
if (failed.length > 0) fail(`Tests failed on .NET ${failed.join(' and ')}.`);
