import { inRoot, run } from './project.mjs';

/** Runs mocha with additions to the environment, and gives its exit code. */
export function runMocha(args, env) {
  return run(inRoot('node_modules', '.bin', 'mocha'), ['--parallel', '--jobs', '2', ...args], {
    env: { ...process.env, ...env },
  });
}
