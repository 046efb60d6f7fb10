import path from 'node:path';
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageserver';

export const projectFiles = '**/*.{csproj,fsproj,vbproj}';

const outputFolders = ['bin', 'obj', 'node_modules'];

/** The files of a folder, or of the whole workspace, that are not the output of a build. */
export async function findFiles(glob: string, folder?: vscode.WorkspaceFolder | vscode.Uri): Promise<vscode.Uri[]> {
  const pattern = folder ? new vscode.RelativePattern(folder, glob) : glob;
  const files = await vscode.workspace.findFiles(pattern, `**/{${outputFolders.join()},.*}/**`);
  return files.sort((a, b) => a.path.localeCompare(b.path));
}

export function isBuildOutput(file: vscode.Uri): boolean {
  const folders = vscode.workspace.asRelativePath(file, false).split('/');
  return folders.some((folder) => outputFolders.includes(folder) || folder.startsWith('.'));
}

export const projectName = (project: string): string => path.parse(project).name;

export function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
