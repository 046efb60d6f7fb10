import * as vscode from 'vscode';
import type { TaskFrame } from '../../adapter/client/protocol';

/** Marks the await that the user has chosen, in the colour that the editor gives a caller's line. */
export class AwaitMark implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.focusedStackFrameHighlightBackground'),
    after: { color: new vscode.ThemeColor('editor.inlineValuesForeground'), margin: '0 0 0 2em', fontStyle: 'italic' },
  });
  private readonly watching = vscode.window.onDidChangeVisibleTextEditors(() => this.draw());
  marked: { uri: vscode.Uri; line: number; text: string } | undefined;

  async open(session: vscode.DebugSession, { source, line, column }: TaskFrame, waitsFor?: string): Promise<void> {
    if (!source) return;
    const uri = vscode.debug.asDebugSourceUri(source, session);
    const position = new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
    this.marked = { uri, line: position.line, text: waitsFor ? `waits for ${waitsFor}` : 'waits here' };
    await vscode.window.showTextDocument(uri, { selection: new vscode.Range(position, position), preserveFocus: true });
    this.draw();
  }

  clear(): void {
    this.marked = undefined;
    this.draw();
  }

  dispose(): void {
    this.style.dispose();
    this.watching.dispose();
  }

  private draw(): void {
    const { uri, line = 0, text } = this.marked ?? {};
    const mark = { range: new vscode.Range(line, 0, line, 0), renderOptions: { after: { contentText: text } } };
    for (const editor of vscode.window.visibleTextEditors)
      editor.setDecorations(this.style, editor.document.uri.toString() === uri?.toString() ? [mark] : []);
  }
}
