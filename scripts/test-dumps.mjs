// Runs tests of values, stacks and expressions against dumps of their stops: `npm run test:dumps -- [RUNTIME]... [FILE]...`
import { dotnetRootOf } from './lib/dotnet-root.mjs';
import { isRuntime, orElse, runMocha, runtimeVariables } from './lib/mocha.mjs';
import { fail } from './lib/project.mjs';

const args = process.argv.slice(2);
const isChoice = (argument) => argument === 'sdk' || isRuntime(argument);
const tests = orElse(
  args.filter((argument) => !isChoice(argument)),
  [
    'test/debugger/{display,stacks,evaluator}/*.test.ts',
    ...['compiled/frames', 'evaluation', 'hoisted', 'hovers', 'names', 'optimized', 'statics'].map(
      (name) => `test/debugger/${name}.test.ts`,
    ),
  ],
);

const failed = orElse(args.filter(isChoice), ['sdk']).filter((runtime) => {
  const env = runtime === 'sdk' ? {} : runtimeVariables(runtime, dotnetRootOf);
  console.error(`Testing against dumps on ${runtime === 'sdk' ? "the SDK's runtime" : `.NET ${runtime}`}...`);
  return runMocha(tests, { ...env, SHARPSTEP_TEST_DUMP: '1' }) !== 0;
});
if (failed.length > 0) fail(`Tests failed against dumps on: ${failed.join(', ')}.`);
