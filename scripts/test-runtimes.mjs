// Runs the debugger's tests on other runtimes than the SDK's: `npm run test:runtimes -- [RUNTIME]... [FILE.test.ts]...`
// A runtime is a major version. `11-async` is .NET 11, with the fixtures compiled for runtime-async.
import { dotnetRootOf } from './lib/dotnet-root.mjs';
import { runMocha } from './lib/mocha.mjs';
import { fail } from './lib/project.mjs';

const isRuntime = (argument) => /^\d+(-async)?$/.test(argument);
const orElse = (given, fallback) => (given.length > 0 ? given : fallback);

const args = process.argv.slice(2);
const runtimes = orElse(args.filter(isRuntime), ['8', '9', '11', '11-async']);
// Projects are built by the SDK, for its own runtime.
const tests = orElse(
  args.filter((argument) => !isRuntime(argument)),
  ['test/debugger/**/*.test.ts', '--ignore', 'test/debugger/projects/**'],
);

const failed = runtimes.filter((runtime) => {
  const [major, isAsync] = runtime.split('-');
  const env = {
    SHARPSTEP_TEST_RUNTIME: dotnetRootOf(major),
    SHARPSTEP_TEST_RUNTIME_MAJOR: major,
    SHARPSTEP_TEST_RUNTIME_ASYNC: isAsync ? '1' : '0',
  };
  console.error(`Testing on .NET ${runtime}...`);
  return runMocha(tests, env) !== 0;
});
if (failed.length > 0) fail(`Tests failed on .NET ${failed.join(' and ')}.`);
