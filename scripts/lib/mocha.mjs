import { runTool } from './project.mjs';

/** Runs mocha with additions to the environment, and gives its exit code. */
export function runMocha(args, env) {
  return runTool('mocha', 'mocha', ['--parallel', '--jobs', '2', ...args], {
    env: { ...process.env, ...env },
  });
}

/** A runtime is a major version. `11-async` is .NET 11, with the fixtures compiled for runtime-async. */
export const isRuntime = (argument) => /^\d+(-async)?$/.test(argument);

/** What makes the tests run their programs on it. */
export function runtimeVariables(runtime, dotnetRootOf) {
  const [major, isAsync] = runtime.split('-');
  return {
    SHARPSTEP_TEST_RUNTIME: dotnetRootOf(major),
    SHARPSTEP_TEST_RUNTIME_MAJOR: major,
    SHARPSTEP_TEST_RUNTIME_ASYNC: isAsync ? '1' : '0',
  };
}

export const orElse = (given, fallback) => (given.length > 0 ? given : fallback);
