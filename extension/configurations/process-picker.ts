import * as vscode from 'vscode';
import type { ListedProcess } from '../../adapter/client/protocol';
import { noProcessToPick } from '../../adapter/errors/extension';
import { withAdapter, type Command } from '../adapter-commands';

/** Asks the adapter that is going to attach, so that behind a pipe the list is the other machine's. */
export async function pickProcess(adapter: Command): Promise<number | undefined> {
  const processes = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Listing .NET processes' },
    () => listProcesses(adapter),
  );
  if (processes.length === 0) throw noProcessToPick();
  const picked = await vscode.window.showQuickPick(
    processes.map(({ pid, name, commandLine, isShared }) => ({
      label: name,
      description: isShared ? `${pid}, being debugged: join that session` : `${pid}`,
      detail: commandLine,
      pid,
    })),
    { placeHolder: 'Select the process to attach to', matchOnDescription: true, matchOnDetail: true },
  );
  return picked?.pid;
}

async function listProcesses(adapter: Command): Promise<ListedProcess[]> {
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath);
  return (await withAdapter(adapter, (client) => client.request('sharpstep/processes', { folders }))).processes;
}
