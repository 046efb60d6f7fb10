import * as vscode from 'vscode';

/** A box that filters a view as the user types. */
export function askForFilter(prompt: string, filter: string, setFilter: (text: string) => void): void {
  const box = vscode.window.createInputBox();
  box.prompt = prompt;
  box.value = filter;
  box.onDidChangeValue(setFilter);
  box.onDidAccept(() => box.hide());
  box.onDidHide(() => void box.dispose());
  box.show();
}
