// What the suites do to the editor, and see of it.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import path from 'node:path';
import * as vscode from 'vscode';
import type { DapEvent } from '../../../adapter/client/protocol';
import type { Views } from '../../../extension/main';
import { afterTest, runCleanups, takeCleanups } from '../../support/cleanup';
import { findMarker, readMarkers } from '../../support/markers';
import { eventually, patienceMs } from '../../support/processes';

export const folder = vscode.workspace.workspaceFolders![0];
export const extension = vscode.extensions.getExtension<Views>('sharpstep.sharpstep')!;
export const inFolder = (file: string) => path.join(folder.uri.fsPath, file);
export const uriOf = (file: string) => vscode.Uri.file(inFolder(file));
export const execute = vscode.commands.executeCommand;

before(() => extension.activate());
afterEach(() => runCleanups(takeCleanups()));

/** Polls until there is something, and gives it. Builds on a busy machine take long. */
export async function until<T>(what: string, look: () => T | Thenable<T>): Promise<NonNullable<T>> {
  let seen: T | undefined;
  assert.ok(await eventually(async () => Boolean((seen = await look())), 4 * patienceMs), `Still waiting for ${what}.`);
  return seen!;
}

/** From 0, as the editor counts. */
export const lineOf = (file: string, marker: string) => findMarker(readMarkers(inFolder(file)), marker).line - 1;

export async function open(file: string, line = 0): Promise<vscode.TextEditor> {
  const editor = await vscode.window.showTextDocument(uriOf(file), { selection: new vscode.Range(line, 0, line, 0) });
  await until('the cursor', () => vscode.window.activeTextEditor?.selection.active.line === line);
  return editor;
}

/** Edits and saves a file, for the length of the test. */
export async function replaceText(file: string, from: string, to: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  const write = async (text: string) => {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
    await vscode.workspace.applyEdit(edit);
    await document.save();
  };
  const original = document.getText();
  afterTest(() => write(original));
  await write(original.replace(from, to));
}

export function breakAt(file: string, marker: string): void {
  const location = new vscode.Location(uriOf(file), new vscode.Position(lineOf(file, marker), 0));
  const breakpoints = [new vscode.SourceBreakpoint(location)];
  vscode.debug.addBreakpoints(breakpoints);
  afterTest(() => vscode.debug.removeBreakpoints(breakpoints));
}

/** Stands in for the user or the desktop, for the length of the test. */
export function replaceFunction<T extends object>(owner: T, name: keyof T, stand: (...args: never[]) => unknown): void {
  const original = owner[name];
  Object.assign(owner, { [name]: stand });
  afterTest(() => Object.assign(owner, { [name]: original }));
}

/** Has the user pick from the next lists. Gives the labels of the last one. */
export function willPick(isWanted: (item: vscode.QuickPickItem) => boolean): string[] {
  const labels: string[] = [];
  replaceFunction(vscode.window, 'showQuickPick', async (items: vscode.QuickPickItem[]) => {
    labels.splice(0, Infinity, ...items.map(({ label }) => label));
    return items.find(isWanted);
  });
  return labels;
}

/** The configuration that an action would start a session with. It starts none. */
export async function configurationOf(action: () => Thenable<unknown>): Promise<vscode.DebugConfiguration> {
  let seen: vscode.DebugConfiguration | undefined;
  const last = vscode.debug.registerDebugConfigurationProvider('sharpstep', {
    resolveDebugConfigurationWithSubstitutedVariables: (_, configuration) => void (seen = configuration),
  });
  try {
    await action();
    return await until('a configuration', () => seen);
  } finally {
    last.dispose();
  }
}

/** The next session, which is stopped when the test ends. */
export class Recording {
  readonly events: DapEvent[] = [];
  session: vscode.DebugSession | undefined;
  private hasEnded = false;

  constructor() {
    const tracking = vscode.debug.registerDebugAdapterTrackerFactory('sharpstep', {
      createDebugAdapterTracker: (session) => {
        this.session = session;
        return {
          onDidSendMessage: (message) => message.type === 'event' && this.events.push(message),
          onWillStopSession: () => (this.hasEnded = true),
          onExit: () => (this.hasEnded = true),
        };
      },
    });
    afterTest(async () => {
      tracking.dispose();
      if (this.session && !this.hasEnded) await vscode.debug.stopDebugging(this.session);
      await until('the editor to let go of the session', () => !vscode.debug.activeDebugSession);
    });
  }

  get output(): string {
    return this.events.map(({ event, body }) => (event === 'output' ? body.output : '')).join('');
  }

  has(name: DapEvent['event']): boolean {
    return this.events.some(({ event }) => event === name);
  }

  async ended(): Promise<void> {
    await until('the end of the session', () => this.hasEnded);
  }

  /** The line that the editor shows as the current one, from 0. */
  async stoppedLine(): Promise<number> {
    const { threadId } = await until('a stop', () => {
      assert.ok(!this.hasEnded, `The session ended:\n${this.output}`);
      return vscode.debug.activeStackItem instanceof vscode.DebugStackFrame ? vscode.debug.activeStackItem : undefined;
    });
    const stack: Dap.StackTraceResponse['body'] = await this.session!.customRequest('stackTrace', { threadId });
    return stack.stackFrames[0].line - 1;
  }
}
