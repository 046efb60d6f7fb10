// Runs the random walk for a length of time: `npm run test:walk -- MINUTES [FIRST-SEED]`
import { fail, runTool } from './lib/project.mjs';

const [minutes, seed = String(Date.now() % 1_000_000)] = process.argv.slice(2);
if (!(Number(minutes) > 0) || !/^\d+$/.test(seed)) fail('Usage: npm run test:walk -- MINUTES [FIRST-SEED]');

process.exit(
  runTool('mocha', 'mocha', ['test/debugger/faults/walk.test.ts'], {
    env: { ...process.env, SHARPSTEP_WALK_MINUTES: minutes, SHARPSTEP_WALK_SEED: seed },
  }),
);
