import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { afterTest } from '../support/cleanup';
import { repositoryRoot, temporaryDirectory } from '../support/paths';
import { descendantsOf, kill } from '../support/processes';
import { testProjects } from '../support/test-projects';
import { chromium, findCodeServer } from './tools';

const work = path.join(repositoryRoot, 'build', 'editor');

function copyOf(...source: string[]): string {
  const folder = path.join(temporaryDirectory(), source.at(-1) ?? '');
  const filter = (file: string) => !/\/(bin|obj)$/.test(file);
  fs.cpSync(path.join(repositoryRoot, ...source), folder, { recursive: true, filter });
  return folder;
}

function skipWithout(test: Mocha.Context, tool: string): never {
  if (process.env.CI) assert.fail(`This test needs ${tool}.`);
  console.error(`Skipping a test that needs ${tool}.`);
  test.skip();
}

function shimFor(codeServer: string): string {
  const shim = path.join(temporaryDirectory(), 'code');
  const words = [process.execPath, '-r', require.resolve('tsx/cjs'), path.join(__dirname, 'code-shim.ts'), codeServer];
  const quoted = words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  fs.writeFileSync(shim, `#!/bin/sh\nexec ${quoted.join(' ')} "$@"\n`, { mode: 0o755 });
  return shim;
}

describe('the VS Code extension', function () {
  this.timeout(15 * 60_000);
  let codeServer: string | undefined;
  before(() => void (codeServer = findCodeServer()));

  it('passes its suite inside an extension host', async function () {
    if (codeServer && !chromium) skipWithout(this, 'Chromium');
    if (!codeServer && !process.env.DISPLAY) skipWithout(this, 'code-server, micromamba or a display');
    const folder = copyOf('test', 'fixtures', 'editor');
    fs.renameSync((await testProjects['xUnit 2']()).directory, path.join(folder, 'Shop.Tests'));
    // Within the extension's folder, the suite gets the same instance of the editor's API as the extension does.
    const suite = path.join(work, 'suite.js');
    const entryPoints = [path.join(__dirname, 'host', 'index.ts')];
    await build({ entryPoints, outfile: suite, bundle: true, platform: 'node', packages: 'external' });

    const report = path.join(temporaryDirectory(), 'report');
    const profile = ['user-data-dir', 'extensions-dir'].map((option) => `--${option}=${temporaryDirectory()}`);
    const before = new Set(descendantsOf(process.pid).map(({ pid }) => pid));
    afterTest(() => kill(descendantsOf(process.pid).filter(({ pid }) => !before.has(pid))));
    await runTests({
      vscodeExecutablePath: codeServer && shimFor(codeServer),
      cachePath: work,
      extensionDevelopmentPath: repositoryRoot,
      extensionTestsPath: suite,
      extensionTestsEnv: { SHARPSTEP_TEST_REPORT: report },
      launchArgs: [folder, ...profile],
    }).catch((error) => assert.fail(fs.existsSync(report) ? fs.readFileSync(report, 'utf8') : error));
    assert.match(fs.readFileSync(report, 'utf8'), /^[1-9]\d* passed, 0 failed/);
  });
});
