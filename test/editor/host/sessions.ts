import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { afterTest } from '../../support/cleanup';
import { isRunning } from '../../support/processes';
import { breakAt, execute, extension, folder, inFolder, lineOf, open, Recording } from './editor';
import { replaceFunction, replaceText, until, uriOf, willPick } from './editor';

const program = 'Shop/Program.cs';

describe('a session', () => {
  it('puts the errors of its build in Problems, each once, with no dialog, and keeps them when the file is saved', async () => {
    await replaceText(program, 'orders.Length', 'orders.Size');
    await open(program);
    const recording = new Recording();
    // An editor under test throws where it would show a dialog.
    await execute('workbench.action.debug.start');
    await recording.ended();
    const { document } = await open(program);
    await vscode.window.activeTextEditor?.edit((edit) =>
      edit.insert(new vscode.Position(document.lineCount, 0), '// Unrelated.'),
    );
    assert.ok(await document.save());
    const problems = vscode.languages.getDiagnostics(uriOf(program));
    assert.deepEqual(
      problems.map(({ code, severity, range }) => [code, severity, range.start.line]),
      [['CS1061', vscode.DiagnosticSeverity.Error, lineOf(program, 'waiting')]],
    );
  });

  it('runs past breakpoints without debugging', async () => {
    breakAt(program, 'waiting');
    await open(program);
    const recording = new Recording();
    await execute('workbench.action.debug.run');
    await recording.ended();
    assert.match(recording.output, /3 orders wait/);
    assert.ok(!recording.has('stopped'));
    assert.deepEqual(vscode.languages.getDiagnostics(uriOf(program)), []);
  });

  it('lets an agent join the program that F5 has started, and follows its step', async () => {
    breakAt(program, 'waiting');
    await open(program);
    const recording = new Recording();
    await execute('workbench.action.debug.start');
    const line = lineOf(program, 'waiting');
    assert.equal(await recording.stoppedLine(), line);

    const agent = new Client({ name: 'tests', version: '1' });
    const args = [`${extension.extensionPath}/dist/sharpstep.js`, 'mcp'];
    const env = { ...(process.env as Record<string, string>), ELECTRON_RUN_AS_NODE: '1' };
    await agent.connect(new StdioClientTransport({ command: process.execPath, args, env }));
    afterTest(() => agent.close());
    const call = async (name: string, given = {}) =>
      (await agent.callTool({ name, arguments: given })).structuredContent as Record<
        string,
        Record<string, number>[] & { line: number }
      >;
    const processId = recording.events.flatMap(({ event, body }) =>
      event === 'process' ? body.systemProcessId : [],
    )[0];
    assert.ok((await call('debug_status')).joinable.some((listed) => listed.processId === processId));
    assert.equal((await call('debug_attach', { processId })).location.line, line + 1);
    assert.equal((await call('debug_step_over')).location.line, line + 2);
    await until('the editor to follow', () => vscode.window.activeTextEditor?.selection.active.line === line + 1);
    assert.match(recording.output, /An agent \(tests\) has joined.*An agent \(tests\) steps over/s);

    await call('debug_disconnect');
    await execute('workbench.action.debug.continue');
    await recording.ended();
    assert.match(recording.output, /exited with code 0/);
  });

  it("follows a program into its child, whose session ends with the program's", async () => {
    breakAt(program, 'resumed');
    const recording = new Recording();
    const launch = { project: inFolder('Shop'), args: ['again'], autoAttachChildProcesses: true, justMyCode: true };
    await vscode.debug.startDebugging(folder, { name: 'Twice', type: 'sharpstep', request: 'launch', ...launch });
    await recording.stoppedLine();
    const parent = recording.session!;
    await execute('workbench.action.debug.continue');

    const child = await until('a stop in the child', () => {
      const item = vscode.debug.activeStackItem;
      return item instanceof vscode.DebugStackFrame && item.session !== parent ? item.session : undefined;
    });
    assert.equal(await recording.stoppedLine(), lineOf(program, 'resumed'));
    assert.match(child.name, /^Shop \(\d+\)$/);
    assert.equal(child.parentSession, parent);
    assert.equal(child.configuration.justMyCode, true);
    assert.equal(recording.output.match(/3 orders wait/g)?.length, 2);

    await vscode.debug.stopDebugging(parent);
    await until('the child to run to its end', () => !isRunning(child.configuration.processId));
  });

  it("opens the page of a web program's profile, and a pause leads to the call that hangs", async () => {
    let page: string | undefined;
    replaceFunction(vscode.env, 'openExternal', (uri: vscode.Uri) => (page = uri.toString()));
    await open('Site/Program.cs');
    const recording = new Recording();
    await execute('workbench.action.debug.start');
    assert.equal(await (await fetch(await until('the browser', () => page))).text(), 'empty');

    await (await fetch(new URL('/slow', page))).text();
    const { tasks } = extension.exports;
    const { threads } = await recording.session!.customRequest('threads');
    const stops = () => recording.events.flatMap(({ event, body }) => (event === 'stopped' ? [body] : []));
    // A thread may have yet to leave the user's code.
    await until('a pause outside the code', async () => {
      const { length } = stops();
      await recording.session!.customRequest('pause', { threadId: threads[0].id });
      const { isOutsideUserCode, threadId } = await until('the pause', () => stops()[length]);
      if (!isOutsideUserCode) await recording.session!.customRequest('continue', { threadId });
      return isOutsideUserCode;
    });
    const line = lineOf('Site/Program.cs', 'hang');
    await until(
      'the await',
      () => tasks.view.visible && vscode.window.activeTextEditor?.selection.active.line === line,
    );
    assert.equal(tasks.mark.marked?.text, 'waits for an endless delay');
  });

  it('saves a dump at a stop, and opens it there', async () => {
    const file = uriOf('shop.dmp');
    afterTest(() => fs.rmSync(file.fsPath, { force: true }));
    replaceFunction(vscode.window, 'showSaveDialog', async () => file);
    replaceFunction(vscode.window, 'showOpenDialog', async () => [file]);
    breakAt(program, 'waiting');
    await open(program);
    const live = new Recording();
    await execute('workbench.action.debug.start');
    await live.stoppedLine();
    await execute('sharpstep.saveDump');
    await vscode.debug.stopDebugging(live.session);
    await until('the end of the session', () => !vscode.debug.activeDebugSession && !vscode.debug.activeStackItem);

    const dumped = new Recording();
    await execute('sharpstep.openDump');
    assert.equal(await dumped.stoppedLine(), lineOf(program, 'waiting'));
    assert.equal(dumped.session?.configuration.dumpPath, file.fsPath);
  });

  it('attaches through a pipe to a process that is picked from the list there', async () => {
    const [framework] = fs.readdirSync(inFolder('Shop/bin/Debug'));
    const shop = spawn('dotnet', [inFolder(`Shop/bin/Debug/${framework}/Shop.dll`), 'linger']);
    afterTest(() => shop.kill());
    await once(shop.stdout, 'data');
    willPick(({ label, description }) => label === 'Shop' && description === String(shop.pid));
    breakAt(program, 'resumed');

    const recording = new Recording();
    await vscode.debug.startDebugging(folder, {
      ...{ name: 'Elsewhere', type: 'sharpstep', request: 'attach', processId: '${command:pickRemoteProcess}' },
      pipeTransport: {
        pipeProgram: 'sh',
        pipeArgs: ['-c', 'echo "$WAY" >>pipe.log; exec ${debuggerCommand}'],
        pipeCwd: '${workspaceFolder}',
        pipeEnv: { WAY: 'piped' },
        debuggerPath: `${extension.extensionPath}/dist/sharpstep.js`,
      },
    });
    await until('the breakpoint to bind', async () => {
      const [breakpoint] = vscode.debug.breakpoints;
      return ((await recording.session?.getDebugProtocolBreakpoint(breakpoint)) as { verified?: boolean })?.verified;
    });
    shop.stdin.end();
    assert.equal(await recording.stoppedLine(), lineOf(program, 'resumed'));
    assert.equal(fs.readFileSync(inFolder('pipe.log'), 'utf8'), 'piped\npiped\n');
  });
});
