import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import type { Row } from '../../../extension/views/session-view';
import { type Cleanup, runCleanups, takeCleanups } from '../../support/cleanup';
import { breakAt, execute, extension, folder, inFolder, lineOf, open, Recording, until, uriOf } from './editor';

const program = 'Shop/Program.cs';
const modules = () => extension.exports.modules.getChildren();
const moduleNamed = async (name: string) => (await modules()).find(({ label }) => label === name);
const textOf = ({ label, description }: Row) => `${label} | ${description}`;

describe('at a stop', () => {
  let cleanups: Cleanup[];
  let recording: Recording;

  before(async () => {
    breakAt(program, 'waiting');
    await open(program);
    recording = new Recording();
    cleanups = takeCleanups();
    await execute('workbench.action.debug.start');
    assert.equal(await recording.stoppedLine(), lineOf(program, 'waiting'));
  });
  after(() => runCleanups(cleanups));

  it("Modules lists the user's first, with the status of their symbols", async () => {
    const [own, ...libraries] = (await modules()).map(textOf);
    assert.equal(own, 'Shop.dll | symbols loaded');
    assert.match(libraries.join('\n'), /^System\.Private\.CoreLib\.dll \| symbols not found: /m);
  });

  it('Modules filters by name and status', async () => {
    const namesWith = async (filter: string) => {
      extension.exports.modules.setFilter(filter);
      return (await modules()).map(({ label }) => label);
    };
    assert.deepEqual(await namesWith('loaded'), ['Shop.dll']);
    assert.deepEqual(await namesWith('corelib not found'), ['System.Private.CoreLib.dll']);
    await execute('sharpstep.clearModuleFilter');
    assert.ok((await modules()).length > 2);
  });

  it('Problems still has the warning that this build, being up to date, did not repeat', () => {
    const builds = recording.events.flatMap(({ event, body }) => (event === 'sharpstep/build' ? [body.messages] : []));
    assert.deepEqual(builds, [[]]);
    assert.deepEqual(
      vscode.languages.getDiagnostics(uriOf('Shop/Unused.cs')).map(({ code }) => code),
      ['CS0169'],
    );
  });

  it('Async Tasks shows equal chains as one with what they wait for, and a click marks the await', async () => {
    const { tasks } = extension.exports;
    const [chain] = await tasks.getChildren();
    assert.equal(textOf(chain), 'Program.Main.ReceiveAsync | × 3  a TaskCompletionSource');
    const [, caller] = await tasks.getChildren(chain);
    await execute(caller.command!.command, ...caller.command!.arguments!);
    const line = lineOf(program, 'outer-await');
    await until('the await', () => vscode.window.activeTextEditor?.selection.active.line === line);
    assert.equal(tasks.mark.marked?.line, line);
    assert.ok((await tasks.getChildren(caller)).map(textOf).includes('parcels | = {Count = 1}'));
  });

  it('Heap counts when asked, and shows what holds a type and a variable', async () => {
    const { heap } = extension.exports;
    const [offer] = await heap.getChildren();
    await execute(offer.command!.command);
    heap.setFilter('taskcompletionsource');
    const type = (await heap.getChildren()).find(({ label }) => label === 'TaskCompletionSource');
    assert.match(type ? textOf(type) : '', /\| \d+ B, \d+ objects?$/);
    const [heldBy, objects] = await heap.getChildren(type);
    const paths = (await heap.getChildren(heldBy)).map(({ label }) => label);
    assert.match(paths.join('\n'), / in Program\.Main/);
    const [object] = await heap.getChildren(objects);
    assert.equal(object.label, '[0]');

    await execute('sharpstep.findRoots', object);
    const [held] = await heap.getChildren();
    assert.equal(held.label, 'What holds [0]');
    const [path] = await heap.getChildren(held);
    assert.equal((await heap.getChildren(path)).at(-1)?.description, object.description);
  });

  it("the editor's requests get short frame names", async () => {
    const { threadId } = vscode.debug.activeStackItem!;
    const { stackFrames } = await recording.session!.customRequest('stackTrace', { threadId });
    assert.equal(stackFrames[0].name, 'Program.Main');
  });

  it('the editor gets inline values', async () => {
    const line = lineOf(program, 'waiting');
    const context = { frameId: 0, stoppedLocation: new vscode.Range(line, 0, line, 0) };
    const visible = new vscode.Range(0, 0, line + 1, 0);
    const values = await execute<vscode.InlineValue[]>(
      'vscode.executeInlineValueProvider',
      uriOf(program),
      visible,
      context,
    );
    assert.match(JSON.stringify(values), /"orders"/);
  });
});

describe('Load Symbols', () => {
  it('finds a PDB that has turned up since the module was loaded', async () => {
    const [framework] = fs.readdirSync(inFolder('Shop/bin/Debug'));
    const copy = inFolder('Shop/bin/bare');
    const filter = (file: string) => !file.endsWith('.pdb');
    fs.cpSync(inFolder(`Shop/bin/Debug/${framework}`), copy, { recursive: true, filter });
    // The dll names the PDB's place in obj, where it would be found.
    fs.renameSync(inFolder(`Shop/obj/Debug/${framework}/Shop.pdb`), inFolder('Shop/bin/Shop.pdb'));
    new Recording();
    const entry = { name: 'Bare', type: 'sharpstep', request: 'launch', program: `${copy}/Shop.dll`, args: ['linger'] };
    await vscode.debug.startDebugging(folder, entry);

    const row = await until('the module', () => moduleNamed('Shop.dll'));
    assert.match(textOf(row), /not found/);
    const places = await extension.exports.modules.getChildren(row);
    assert.ok(places.map(textOf).includes('…/bare/Shop.pdb | there is no such file'), places.map(textOf).join('\n'));

    fs.renameSync(inFolder('Shop/bin/Shop.pdb'), `${copy}/Shop.pdb`);
    await execute('sharpstep.loadSymbols', row);
    await until('the symbols', async () => (await moduleNamed('Shop.dll'))?.description === 'symbols loaded');
  });
});
