import * as vscode from 'vscode';
import { version } from '../package.json';
import type { AdapterCommands } from './adapter-commands';

/** VS Code has this from 1.101 on. Older ones, and some editors made from it, do not. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: object,
    version: string,
  ) => object;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
}

export function registerMcpServer(commands: AdapterCommands): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !McpStdioServerDefinition) return vscode.Disposable.from();
  const { command, args, env } = commands.bundled('mcp');
  return lm.registerMcpServerDefinitionProvider('sharpstep', {
    provideMcpServerDefinitions: () => [
      Object.assign(new McpStdioServerDefinition('Sharpstep', command, args, env, version), {
        // An agent names projects and sources from the workspace's root.
        cwd: vscode.workspace.workspaceFolders?.[0]?.uri,
      }),
    ],
  });
}
