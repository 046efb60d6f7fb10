import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { afterTest } from '../../support/cleanup';
import { configurationOf, execute, folder, inFolder, lineOf, open, until, uriOf, willPick } from './editor';

const pressF5 = () => execute('workbench.action.debug.start');
const tests = 'Shop.Tests/CartTests.cs';

describe('F5 with no launch.json', () => {
  for (const [file, project] of [
    ['Shop/Program.cs', 'Shop/Shop.csproj'],
    ['Site/Program.cs', 'Site/Site.csproj'],
    ['Alone.cs', 'Alone.cs'],
  ]) {
    it(`starts ${project} from ${file}`, async () => {
      await open(file);
      assert.equal((await configurationOf(pressF5)).project, inFolder(project));
    });
  }

  it('offers what can be run, from a file of a library, and then the last pick first', async () => {
    await open('Pricing/Prices.cs');
    const offered = willPick(({ label }) => label === 'Site');
    assert.equal((await configurationOf(pressF5)).project, inFolder('Site/Site.csproj'));
    assert.deepEqual(offered, ['Shop', 'Site', 'Shop.Tests']);
    await open('Pricing/Prices.cs');
    await configurationOf(pressF5);
    assert.deepEqual(offered, ['Site', 'Shop', 'Shop.Tests']);
  });

  it('takes the test at the cursor, and outside any, those of the file', async () => {
    await open(tests, lineOf(tests, 'assertion'));
    assert.deepEqual((await configurationOf(pressF5)).test, { names: ['Shop.CartTests.Fails'] });
    await open(tests);
    assert.deepEqual((await configurationOf(pressF5)).test, { names: ['Shop.CartTests'] });
  });
});

describe('a configuration', () => {
  it('comes from a lens', async () => {
    await open(tests);
    const lens = await until('a lens', async () =>
      (await execute<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uriOf(tests))).find(
        ({ command }) => command?.command === 'sharpstep.run' && command.arguments?.[0].test.names[0].endsWith('Adds'),
      ),
    );
    const { project, test, noDebug } = await configurationOf(() =>
      execute('sharpstep.run', ...lens.command!.arguments!),
    );
    assert.deepEqual(
      [project, test, noDebug],
      [inFolder('Shop.Tests/Shop.Tests.csproj'), { names: ['Shop.CartTests.Adds'] }, true],
    );
  });

  it('takes the keys that it lacks from the settings, and in a terminal has the editor open the browser', async () => {
    const setDefaults = (value?: object) =>
      vscode.workspace.getConfiguration('sharpstep').update('defaults', value, true);
    afterTest(setDefaults);
    await setDefaults({ justMyCode: false, stopAtEntry: true, console: 'integratedTerminal' });
    const entry = { name: 'Site', type: 'sharpstep', request: 'launch', project: '${workspaceFolder}/Site' };
    const { justMyCode, stopAtEntry, serverReadyAction } = await configurationOf(() =>
      vscode.debug.startDebugging(folder, { ...entry, stopAtEntry: false }),
    );
    assert.deepEqual([justMyCode, stopAtEntry, serverReadyAction.uriFormat], [false, false, '%s/cart']);
  });
});

describe('launch.json', () => {
  const file = '.vscode/launch.json';
  const configurations = () =>
    vscode.workspace.getConfiguration('launch', folder).get<{ name: string }[]>('configurations');
  const write = (text: string) => {
    fs.mkdirSync(inFolder('.vscode'), { recursive: true });
    fs.writeFileSync(inFolder(file), text);
  };

  afterEach(async () => {
    await execute('workbench.action.closeAllEditors');
    await vscode.workspace.fs.delete(uriOf(file));
    await until('launch.json to be forgotten', () => !configurations()?.length);
  });

  it('is generated with an entry for each project and profile', async () => {
    await open('Shop/Program.cs');
    await execute('workbench.action.debug.configure');
    await until('the entries', () => configurations()?.length);
    assert.deepEqual(
      configurations()?.map(({ name }) => name),
      ['Shop', 'Site (http)', 'Site (headless)', 'Shop.Tests', 'Attach to a .NET process'],
    );
  });

  it('has its coreclr entries converted, and is then checked against the schema', async () => {
    const entries = (type: string) => `{ "version": "0.2.0", "configurations": [
      // Kept as it is.
      { "name": "Shop", "type": "${type}", "request": "launch", "program": "Shop.dll", "stopAtEntry": "yes" },
    ] }`;
    write(entries('coreclr'));
    await until('the file to be read', async () => (await open(file)).document.getText() === entries('coreclr'));
    await execute('sharpstep.convertConfigurations');
    assert.equal(fs.readFileSync(inFolder(file), 'utf8'), entries('sharpstep'));
    await until('a complaint about "yes"', () =>
      vscode.languages.getDiagnostics(uriOf(file)).some(({ message }) => message.includes('Expected "boolean"')),
    );
  });
});
