import * as vscode from 'vscode';
import { isFile } from '../../adapter/launch/files';
import { conversionsIn } from './convert';

export function registerConversion(): vscode.Disposable {
  return vscode.commands.registerCommand('sharpstep.convertConfigurations', async () => {
    const { workspaceFolders = [], workspaceFile } = vscode.workspace;
    const files = workspaceFolders.map(({ uri }) => vscode.Uri.joinPath(uri, '.vscode', 'launch.json'));
    if (workspaceFile) files.push(workspaceFile);

    let count = 0;
    for (const file of files.filter(({ fsPath }) => isFile(fsPath))) count += await convertFile(file);
    void vscode.window.showInformationMessage(
      count === 0
        ? 'No launch configuration here has the type "coreclr" or "dotnet".'
        : `Converted ${count} launch ${count === 1 ? 'configuration' : 'configurations'} to Sharpstep.`,
    );
  });
}

/** Edits in the editor, where the user sees the change and can undo it. */
async function convertFile(file: vscode.Uri): Promise<number> {
  const document = await vscode.workspace.openTextDocument(file);
  const conversions = conversionsIn(document.getText());
  if (conversions.length === 0) return 0;
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of conversions.flat()) {
    edit.replace(file, new vscode.Range(document.positionAt(offset), document.positionAt(offset + length)), content);
  }
  await vscode.window.showTextDocument(document);
  await vscode.workspace.applyEdit(edit);
  await document.save();
  return conversions.length;
}
