import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { afterTest } from '../support/cleanup';
import { findMarker, readMarkers } from '../support/markers';
import { repositoryRoot, temporaryDirectory } from '../support/paths';
import { descendantsOf, eventually, kill } from '../support/processes';
import { testProjects } from '../support/test-projects';
import { hotReload } from './browser/hot-reload';
import { testingView } from './browser/testing';
import { chromium, findCodeServer } from './tools';
import { WebEditor } from './web-editor';
import { Workbench } from './workbench';

const work = path.join(repositoryRoot, 'build', 'editor');

function copyOf(...source: string[]): string {
  const folder = path.join(temporaryDirectory(), source.at(-1) ?? '');
  const filter = (file: string) => !/\/(bin|obj)$/.test(file);
  fs.cpSync(path.join(repositoryRoot, ...source), folder, { recursive: true, filter });
  return folder;
}

const filesIn = (...folder: string[]) =>
  fs.readdirSync(path.join(...folder), { recursive: true, encoding: 'utf8' }).sort();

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
    const otherFrameworks: Record<string, string> = {};
    for (const name of ['NUnit under VSTest', 'MSTest on the platform', 'TUnit'] as const) {
      otherFrameworks[name] = (await testProjects[name]()).directory;
    }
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
      extensionTestsEnv: { SHARPSTEP_TEST_REPORT: report, SHARPSTEP_TEST_PROJECTS: JSON.stringify(otherFrameworks) },
      launchArgs: [folder, ...profile],
    }).catch((error) => assert.fail(fs.existsSync(report) ? fs.readFileSync(report, 'utf8') : error));
    assert.match(fs.readFileSync(report, 'utf8'), /^[1-9]\d* passed, 0 failed/);
  });

  describe('installed from its .vsix', () => {
    let editor: WebEditor | undefined;
    let installed: string;
    let window: { page: Page; host: string } | undefined;

    before(async function () {
      if (!codeServer || !chromium) skipWithout(this, 'Chromium, and code-server or micromamba');
      const vsix = path.join(temporaryDirectory(), 'sharpstep.vsix');
      await promisify(execFile)(process.execPath, [path.join(repositoryRoot, 'scripts', 'package.mjs'), vsix]);
      editor = new WebEditor(codeServer, { 'security.workspace.trust.startupPrompt': 'never' });
      installed = await editor.install(vsix);
      window = await editor.start();
    });
    afterEach(() => window?.page.screenshot({ path: path.join(work, 'last.png') }));
    after(() => editor?.stop());

    it('has all that was built', () => {
      assert.deepEqual(
        filesIn(installed, 'dist'),
        filesIn(repositoryRoot, 'dist').filter((file) => !file.endsWith('.map')),
      );
    });

    it('waits for trust, and stops after F9 and F5', async () => {
      const folder = copyOf('examples', 'Checkout');
      const { page, host } = window!;
      const workbench = await Workbench.open(page, host, folder);

      await page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
      assert.deepEqual(await workbench.commandsNamed('Sharpstep:'), []);
      await workbench.trustFolder();
      await workbench.goTo('Program.cs', 3);
      await page.locator('.codelens-decoration', { hasText: 'Debug' }).waitFor();
      assert.ok(await eventually(async () => (await workbench.commandsNamed('Sharpstep:')).length > 0));

      const { line } = findMarker(readMarkers(path.join(folder, 'Warehouse.cs')), 'reserve');
      await workbench.goTo('Warehouse.cs', line);
      await page.keyboard.press('F9');
      await page.locator('.codicon-debug-breakpoint').first().waitFor();
      await page.keyboard.press('F5');
      await page.locator('.debug-top-stack-frame-line').first().waitFor();
      await workbench.row('Variables', /reserved\s*=\s*1/).waitFor();
      // Only the editor can show in which form it names the place of a hover.
      await page.locator('.view-lines .view-line', { hasText: 'return' }).getByText('reserved').click({ force: true });
      await workbench.runCommand('Debug: Show Hover');
      await page.locator('.debug-hover-widget').getByText('1', { exact: true }).waitFor();
      // A list has only the rows that there is room for.
      for (const pane of ['Variables', 'Watch', 'Breakpoints']) await workbench.togglePane(pane);
      await workbench.row('Call Stack', /Checkout\.PlaceAsync/).waitFor();
      assert.equal(await workbench.row('Call Stack', /External Code/).innerText(), '[External Code]');
      await workbench.togglePane('Modules');
      await workbench.row('Modules', /Checkout\.dll\s*symbols loaded/).waitFor();

      await workbench.runCommand('MCP: List Servers');
      await workbench.choose('Sharpstep');
      await workbench.choose('Start Server');
      await page.locator('.view-line', { hasText: /Discovered\s[1-9]\d*\stools/ }).waitFor();
      await workbench.runCommand('Debug: Stop');
      await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
    });

    hotReload(() => window!);
    testingView(() => window!);
  });
});
