import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { isFile, isFolder } from '../../adapter/launch/files';
import { apparentKind, projectOf } from '../../adapter/launch/projects/find-project';
import type { LanguageServer } from '../language-server';
import { findFiles, isBuildOutput } from '../workspace';
import type { TestTree } from './test-tree';

/** Every framework's attributes have one of these words. Most files have none, and need no parsing. */
const mayHaveTests = /Fact|Theory|Test/;
const sources = '**/*.{cs,csproj,fsproj,vbproj}';
const typingPauseMs = 300;

/** Keeps the tree equal to the sources: the open ones from the start, and all once the Testing view asks. */
export class Discovery implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable[];
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly tree: TestTree,
    private readonly server: LanguageServer,
  ) {
    const { workspace } = vscode;
    const files = workspace.createFileSystemWatcher(sources);
    // Of a folder that is deleted or moved, only the folder is reported.
    const folders = workspace.createFileSystemWatcher('**', false, true, false);
    this.subscriptions = [
      files,
      folders,
      files.onDidCreate((file) => this.readSoon(file)),
      files.onDidChange((file) => this.readSoon(file)),
      folders.onDidCreate((place) => this.readFolderSoon(place)),
      folders.onDidDelete((place) => tree.remove(place)),
      workspace.onDidOpenTextDocument(({ uri }) => this.readSoon(uri)),
      workspace.onDidChangeTextDocument(({ document }) => this.readSoon(document.uri)),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) tree.remove(uri);
        void this.readAll();
      }),
    ];
    for (const { uri } of workspace.textDocuments) this.readSoon(uri);
  }

  async readAll(folder?: vscode.Uri): Promise<void> {
    for (const file of await findFiles(sources, folder)) await this.read(file);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
    this.timers.forEach((timer) => clearTimeout(timer));
  }

  private readSoon(file: vscode.Uri): void {
    const isSource = file.scheme === 'file' && /\.(cs|(cs|fs|vb)proj)$/.test(file.path);
    if (!isSource || !vscode.workspace.getWorkspaceFolder(file) || isBuildOutput(file)) return;
    this.afterPause(file.fsPath, () => this.read(file));
  }

  private readFolderSoon(place: vscode.Uri): void {
    if (!isBuildOutput(place) && isFolder(place.fsPath)) this.afterPause(place.fsPath, () => this.readAll(place));
  }

  private afterPause(key: string, read: () => Promise<void>): void {
    clearTimeout(this.timers.get(key));
    const run = (): void => {
      this.timers.delete(key);
      void read();
    };
    this.timers.set(key, setTimeout(run, typingPauseMs));
  }

  private async read(file: vscode.Uri): Promise<void> {
    const { fsPath } = file;
    if (!fsPath.endsWith('.cs')) {
      // The tests of F# and Visual Basic are known only from their results.
      if (isFile(fsPath) && apparentKind(fsPath) === 'tests') this.tree.project(fsPath);
      return;
    }
    const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
    const text = open?.getText() ?? (await readFile(fsPath).then(legacyHookDecode, () => ''));
    const tests = mayHaveTests.test(text) ? await this.server.testsIn(file) : [];
    this.tree.update(file, tests.length > 0 ? projectOf(fsPath) : undefined, tests);
  }
}
