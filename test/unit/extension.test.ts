// The parts of the extension that need no editor.
import { applyEdits } from 'jsonc-parser';
import assert from 'node:assert/strict';
import { conversionsIn } from '../../extension/configurations/convert';
import { pipeCommand } from '../../extension/configurations/pipe-transport';
import { pageAfter, planBrowser } from '../../extension/session/browser-plan';
import { folderWith } from '../support/launching';

describe('converting launch configurations', () => {
  const converted = (text: string) => applyEdits(text, conversionsIn(text).flat());
  const file = (type: string, project: string, debuggerPath: string) => `{
    // A comment, and "type": "coreclr" in it.
    "configurations": [
      { "type": "node", "projectPath": "kept" },
      { "type": "${type}", "${project}": "Shop.csproj", /* why */ },
      { "type": "${type}", "linux": { "pipeTransport": { "debuggerPath": "${debuggerPath}" } } },
    ],
  }`;
  const forms: Record<string, (text: string) => string> = {
    'a launch.json': (text) => text,
    'one from Windows': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'a workspace file': (text) => `{ "folders": [], "launch": ${text} }`,
  };

  for (const [name, form] of Object.entries(forms)) {
    it(`changes only what it must in ${name}`, () => {
      const expected = form(file('sharpstep', 'project', 'sharpstep'));
      assert.equal(converted(form(file('coreclr', 'projectPath', '~/vsdbg/vsdbg'))), expected);
      assert.equal(converted(form(file('dotnet', 'projectPath', ''))), expected);
    });
  }

  for (const [id, keys] of [
    ['TargetFramework=net8.0;https', ',\n  "targetFramework": "net8.0",\n  "launchSettingsProfile": "https"'],
    ['TargetFramework=;My; profile', ',\n  "launchSettingsProfile": "My; profile"'],
    ['TargetFramework=net9.0;', ',\n  "targetFramework": "net9.0"'],
    ['TargetFramework=;', ''],
  ]) {
    it(`gives the launchConfigurationId "${id}" its own keys`, () => {
      const entry = (type: string, rest: string) => `{ "configurations": [{\n  "type": "${type}"${rest} }] }`;
      const result = converted(entry('dotnet', `,\n  "launchConfigurationId": "${id}"`));
      assert.equal(result.replace(/ *\}\] \}$/, ' }] }'), entry('sharpstep', keys));
    });
  }

  it('finds nothing in a file of another shape', () => {
    for (const text of ['', '[]', '{ "configurations": 3 }', '{ "configurations": [null, "coreclr", {'])
      assert.deepEqual(conversionsIn(text), []);
  });
});

describe('the command of a pipe', () => {
  const argsOf = (keys: object) =>
    pipeCommand({ pipeProgram: 'pipe', quoteArgs: true, ...keys } as Parameters<typeof pipeCommand>[0]).args;

  for (const [name, keys, args] of [
    ['ssh', { pipeArgs: ['-T', 'host'] }, ['-T', 'host', 'sharpstep', 'dap']],
    ['arguments in one string', { pipeArgs: 'exec -i "a b"' }, ['exec', '-i', 'a b', 'sharpstep', 'dap']],
    ['unquoted arguments', { pipeArgs: ['exec -i', 'a'], quoteArgs: false }, ['exec', '-i', 'a', 'sharpstep', 'dap']],
    ['a shell', { pipeArgs: ['sh', '-lc'], debuggerPath: '/a b/s' }, ['sh', '-lc', '"/a b/s" dap']],
    ['a placeholder', { pipeArgs: ['sudo ${debuggerCommand}', '-v'] }, ['sudo sharpstep dap', '-v']],
  ] as const) {
    it(`is made for ${name}`, () => assert.deepEqual(argsOf(keys), args));
  }

  it('needs a program', () => assert.throws(() => argsOf({ pipeProgram: '' }), /needs a "pipeProgram"/));
});

describe("a web program's page", () => {
  function pageOf(keys: object, profile: object, address = 'http://localhost:5000'): string | undefined {
    const folder = folderWith({
      'Site.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web" />',
      'Properties/launchSettings.json': JSON.stringify({ profiles: { http: { commandName: 'Project', ...profile } } }),
    });
    const plan = planBrowser({ project: 'Site.csproj', ...keys }, folder);
    return plan && pageAfter(`      Now listening on: ${address}`, plan);
  }

  it('follows the profile', () => {
    assert.equal(pageOf({}, { launchBrowser: true, launchUrl: 'swagger' }), 'http://localhost:5000/swagger');
    assert.equal(pageOf({}, { launchBrowser: true, launchUrl: 'http://localhost:1/a' }), 'http://localhost:1/a');
    assert.equal(pageOf({}, {}), undefined);
  });

  it('follows launchBrowser before the profile', () => {
    assert.equal(pageOf({ launchBrowser: { enabled: false } }, { launchBrowser: true }), undefined);
    const launchBrowser = { args: '${auto-detect-url}/cart' };
    assert.equal(pageOf({ launchBrowser }, { launchUrl: 'swagger' }), 'http://localhost:5000/cart');
  });

  it('is on localhost where the program listens on every address', () => {
    for (const host of ['[::]', '0.0.0.0', '*', '+'])
      assert.equal(pageOf({}, { launchBrowser: true }, `http://${host}:8080`), 'http://localhost:8080/');
  });
});
