import path from 'node:path';
import * as vscode from 'vscode';
import { noSessionToDump } from '../adapter/errors/extension';
import { activeSession, debugType } from './names';
import { request } from './session/sessions';

/** `file` is given by the Explorer's menu. */
async function openDump(file?: vscode.Uri): Promise<boolean> {
  const [dump] = file ? [file] : ((await vscode.window.showOpenDialog({ title: 'Open a .NET Dump' })) ?? []);
  if (!dump) return false;
  const folder = vscode.workspace.getWorkspaceFolder(dump) ?? vscode.workspace.workspaceFolders?.[0];
  const name = path.basename(dump.fsPath);
  return vscode.debug.startDebugging(folder, { name, type: debugType, request: 'attach', dumpPath: dump.fsPath });
}

async function saveDump(): Promise<void> {
  const session = activeSession();
  if (!session) throw noSessionToDump();
  const folder = session.workspaceFolder?.uri;
  const defaultUri = folder && vscode.Uri.joinPath(folder, `${session.name.replace(/[^\p{L}\p{N}.]+/gu, '-')}.dmp`);
  const file = await vscode.window.showSaveDialog({ title: 'Save a Dump', defaultUri });
  if (!file) return;
  const saved = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Writing the dump' },
    () => request(session, 'sharpstep/saveDump', { path: file.fsPath }),
  );
  void vscode.window.showInformationMessage(`Saved ${saved.path} (${Math.ceil(saved.bytes / 2 ** 20)} MB).`);
}

export const registerDumpCommands = (): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.commands.registerCommand('sharpstep.openDump', openDump),
    vscode.commands.registerCommand('sharpstep.saveDump', saveDump),
  );
