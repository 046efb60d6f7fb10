import esbuild from 'esbuild';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { sharpstepScript, temporaryDirectory } from './paths';
import { patienceMs } from './processes';

/**
 * Runs a script that uses the engine's parts directly, and gives the JSON that it prints. It gets a process of its own,
 * as the debugging library takes over the one that loads it.
 */
export async function runEngineScript<Result>(script: string, args: string[]): Promise<Result> {
  const outfile = path.join(temporaryDirectory(), `${path.basename(script, '.ts')}.js`);
  // The addon and the C# helper are looked for beside the bundle.
  const define = { __dirname: JSON.stringify(path.dirname(sharpstepScript)) };
  const options = { bundle: true, platform: 'node' as const, target: 'node20', mainFields: ['module', 'main'] };
  await esbuild.build({ entryPoints: [script], outfile, define, ...options });
  const limits = { timeout: patienceMs, killSignal: 'SIGKILL' as const };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [outfile, ...args], limits);
  assert.equal(stderr, '');
  return JSON.parse(stdout) as Result;
}
