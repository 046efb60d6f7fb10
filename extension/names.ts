import * as vscode from 'vscode';

export const debugType = 'sharpstep';

export const settings = (scope?: vscode.ConfigurationScope): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration('sharpstep', scope);

/** The session that has the editor's focus, if it is one of this debugger's. */
export function activeSession(): vscode.DebugSession | undefined {
  const session = vscode.debug.activeDebugSession;
  return session?.type === debugType ? session : undefined;
}
