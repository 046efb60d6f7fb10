import * as vscode from 'vscode';
import { DapClient } from '../../adapter/client/dap-client';
import type { ListedProcess } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { noProcessToPick } from '../../adapter/errors/extension';
import type { Command } from '../adapter-commands';

/** Asks the adapter that is going to attach, so that behind a pipe the list is the other machine's. */
export async function pickProcess(adapter: Command): Promise<number | undefined> {
  const processes = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Listing .NET processes' },
    () => listProcesses(adapter),
  );
  if (processes.length === 0) throw noProcessToPick();
  const picked = await vscode.window.showQuickPick(
    processes.map(({ pid, name, commandLine }) => ({ label: name, description: `${pid}`, detail: commandLine, pid })),
    { placeHolder: 'Select the process to attach to', matchOnDescription: true, matchOnDetail: true },
  );
  return picked?.pid;
}

async function listProcesses({ cwd, env, ...script }: Command): Promise<ListedProcess[]> {
  const client = new DapClient({ script, cwd, env: { ...process.env, ...env } });
  try {
    await initialize(client, {});
    const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath);
    return (await client.request('sharpstep/processes', { folders })).processes;
  } finally {
    await client.close();
  }
}
