import * as vscode from 'vscode';
import { DapClient, type AdapterCommand } from '../adapter/client/dap-client';
import { initialize } from '../adapter/client/start-up';
import { readPipeTransport } from '../adapter/launch/configuration/read';
import { pipeCommand } from './configurations/pipe-transport';

export interface Command extends AdapterCommand {
  cwd?: string;
  /** Additions to the editor's environment. */
  env: Record<string, string>;
}

/** How the `sharpstep` inside the extension is started, or one elsewhere. */
export class AdapterCommands implements vscode.DebugAdapterDescriptorFactory {
  constructor(private readonly script: string) {}

  /** Runs on the editor's own Node, so that the machine needs none. */
  bundled(subcommand: 'dap' | 'lsp' | 'mcp'): Command {
    return { command: process.execPath, args: [this.script, subcommand], env: { ELECTRON_RUN_AS_NODE: '1' } };
  }

  adapterFor(configuration: vscode.DebugConfiguration, folder: vscode.WorkspaceFolder | undefined): Command {
    const pipe = readPipeTransport(configuration);
    const cwd = pipe?.pipeCwd || folder?.uri.fsPath;
    return { ...(pipe ? { ...pipeCommand(pipe), env: pipe.pipeEnv ?? {} } : this.bundled('dap')), cwd };
  }

  createDebugAdapterDescriptor(session: vscode.DebugSession): vscode.DebugAdapterDescriptor {
    // The session of a child process has no folder, and the relative paths that it inherits are from its parent's.
    const folder = session.workspaceFolder ?? session.parentSession?.workspaceFolder;
    const { command, args, ...options } = this.adapterFor(session.configuration, folder);
    return new vscode.DebugAdapterExecutable(command, args, options);
  }
}

/** Starts an adapter for what needs no debug session, and ends it afterwards. */
export async function withAdapter<T>(
  { cwd, env, ...script }: Command,
  ask: (client: DapClient) => Promise<T>,
): Promise<T> {
  const client = new DapClient({ script, cwd, env: { ...process.env, ...env } });
  try {
    await initialize(client, {});
    return await ask(client);
  } finally {
    await client.close();
  }
}
