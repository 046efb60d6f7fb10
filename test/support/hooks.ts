import './shipped-parts';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runCleanups, takeCleanups } from './cleanup';
import { endCompilerServer, endServerOfBuilds } from './compiler';
import { skipIfItNeedsLiveProgram } from './dump-mode';
import { isOn } from './platforms';

// The name is short because the runtime makes sockets in it, whose paths may have 107 bytes.
const privateTemp = fs.mkdtempSync(path.join(os.tmpdir(), 'ss'));
for (const name of isOn('win32') ? ['TEMP', 'TMP'] : ['TMPDIR']) process.env[name] = privateTemp;
process.env.SHARPSTEP_SYMBOL_SERVERS = 'off';
process.env.SHARPSTEP_SYMBOL_CACHE = path.join(privateTemp, 'symbols');
// MSBuild takes these for properties. No test is about either, and both add to each build of a project.
process.env.NuGetAudit = 'false';
process.env.RunAnalyzers = 'false';
// A launch leaves its build servers running. The compiler's is this process's own, so that it can be ended.
process.env.MSBUILDDISABLENODEREUSE = '1';
// Build machines often turn that server off.
delete process.env.UseSharedCompilation;
const compilerOfBuilds = (process.env.SharedCompilationId = `sharpstep-${randomUUID()}`);

// Not in `afterAll`, which a parallel run calls after every file: a warm compiler is ten times as fast.
process.on('exit', () => {
  endCompilerServer();
  endServerOfBuilds(compilerOfBuilds);
  fs.rmSync(privateTemp, { recursive: true, force: true, maxRetries: 5 });
});
process.once('SIGTERM', () => process.exit(128 + os.constants.signals.SIGTERM));

export const mochaHooks: Mocha.RootHookObject = {
  beforeEach(this: Mocha.Context) {
    if (isOn('dump') && this.currentTest) skipIfItNeedsLiveProgram(this.currentTest);
  },
  async afterEach(this: Mocha.Context) {
    // Throwing from a root hook would abandon all the tests that follow. This fails only the one at fault.
    await runCleanups(takeCleanups()).catch((error) => (this.test as Mocha.Hook).error(error));
  },
  afterAll: () => runCleanups(takeCleanups()),
};
