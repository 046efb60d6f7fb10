// Runs the debugger's tests on older runtimes: `npm run test:runtimes -- [MAJOR]... [FILE.test.ts]...`
import { dotnetRootOf } from './lib/dotnet-root.mjs';
import { runMocha } from './lib/mocha.mjs';
import { fail } from './lib/project.mjs';

const isMajor = (argument) => /^\d+$/.test(argument);
const orElse = (given, fallback) => (given.length > 0 ? given : fallback);

const args = process.argv.slice(2);
const majors = orElse(args.filter(isMajor), ['8', '9']);
// Projects are built by the SDK, for its own runtime.
const tests = orElse(
  args.filter((argument) => !isMajor(argument)),
  ['test/debugger/**/*.test.ts', '--ignore', 'test/debugger/projects/**'],
);

const failed = majors.filter((major) => {
  const env = { SHARPSTEP_TEST_RUNTIME: dotnetRootOf(major), SHARPSTEP_TEST_RUNTIME_MAJOR: major };
  console.error(`Testing on .NET ${major}...`);
  return runMocha(tests, env) !== 0;
});
if (failed.length > 0) fail(`Tests failed on .NET ${failed.join(' and ')}.`);
