import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { isFile, isFolder, statOf } from '../../adapter/launch/files';
import { apparentKind, projectOf } from '../../adapter/launch/projects/find-project';
import type { LanguageServer } from '../language-server';
import { findFiles, isBuildOutput, projectFiles } from '../workspace';
import { Pauses } from './pauses';
import type { TestTree } from './test-tree';

/** Every framework's attributes have one of these words. Outside a test project, most files have none. */
const mayHaveTests = /Fact|Theory|Test/;
const typingPauseMs = 300;

function isSource(file: vscode.Uri): boolean {
  const isOfKind = file.scheme === 'file' && /\.(cs|fs|vb)(proj)?$/.test(file.path);
  return isOfKind && vscode.workspace.getWorkspaceFolder(file) !== undefined && !isBuildOutput(file);
}

const documentOf = (file: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());

/** Tells the tree of the sources: of the open ones from the start, and of all once the Testing view asks. */
export class SourceWatcher implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable[];
  private readonly pauses = new Pauses(typingPauseMs);

  constructor(
    private readonly tree: TestTree,
    private readonly server: LanguageServer,
    /** Hears of a project that has come into the view. */
    private readonly onProject: (project: string) => void,
  ) {
    const { workspace } = vscode;
    const files = workspace.createFileSystemWatcher('**/*.{cs,fs,vb,csproj,fsproj,vbproj}');
    // Of a folder that is deleted or moved, only the folder is reported.
    const folders = workspace.createFileSystemWatcher('**', false, true, false);
    this.subscriptions = [
      this.pauses,
      files,
      folders,
      files.onDidCreate((file) => this.readSoon(file)),
      // The edit of an open file has been heard of. To hear of its saving would outdate the run that saved it.
      files.onDidChange((file) => (documentOf(file) ? this.readSoon(file) : this.changed(file))),
      folders.onDidCreate((place) => this.readFolderSoon(place)),
      folders.onDidDelete((place) => isFile(place.fsPath) || tree.remove(place)),
      workspace.onDidOpenTextDocument(({ uri }) => this.readSoon(uri)),
      workspace.onDidCloseTextDocument(({ uri }) => this.readSoon(uri)),
      workspace.onDidChangeTextDocument(({ document: { uri }, contentChanges }) =>
        contentChanges.length > 0 ? this.changed(uri) : this.readSoon(uri),
      ),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) tree.remove(uri);
        void this.readAll();
      }),
    ];
    for (const { uri } of workspace.textDocuments) this.readSoon(uri);
  }

  async readAll(folder?: vscode.Uri): Promise<void> {
    await this.read([...(await findFiles(projectFiles, folder)), ...(await findFiles('**/*.{cs,fs,vb}', folder))]);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** Any test may depend on a file that is in no test project. */
  private changed(file: vscode.Uri): void {
    if (!isSource(file)) return;
    if (file.path.endsWith('proj')) this.tree.testsOf(file.fsPath).lacksRunner = false;
    this.tree.controller.invalidateTestResults(this.tree.itemOf(projectOf(file.fsPath) ?? ''));
    this.readSoon(file);
  }

  private readSoon(file: vscode.Uri): void {
    if (isSource(file)) this.pauses.after(file.fsPath, () => this.read([file]));
  }

  private readFolderSoon(place: vscode.Uri): void {
    if (!isBuildOutput(place) && isFolder(place.fsPath)) this.pauses.after(place.fsPath, () => this.readAll(place));
  }

  private async read(files: vscode.Uri[]): Promise<void> {
    const known = new Set(this.tree.shown);
    const changed = new Set<string>();
    for (const file of files) {
      const project = await this.readOne(file, (each) => known.has(each) || changed.has(each));
      if (project) changed.add(project);
    }
    for (const project of [...changed].filter(isFile)) {
      this.tree.show(project);
      if (!known.has(project)) this.onProject(project);
    }
  }

  /** Gives the file's project, if that has tests. The language server reads only C#. */
  private async readOne(file: vscode.Uri, hasTests: (project: string) => boolean): Promise<string | undefined> {
    const { fsPath } = file;
    const project = fsPath.endsWith('proj') ? fsPath : projectOf(fsPath);
    if (!project || !isFile(project) || this.tree.testsOf(project).lacksRunner) return undefined;
    const isOfTests = hasTests(project) || apparentKind(project) === 'tests';
    if (fsPath === project) return isOfTests ? project : undefined;

    const open = documentOf(file);
    const text = async (): Promise<string> =>
      open?.getText() ?? (await readFile(fsPath).then(legacyHookDecode, () => ''));
    if (!fsPath.endsWith('.cs')) {
      if (isOfTests) this.tree.testsOf(project).setText(fsPath, await text());
      return isOfTests ? project : undefined;
    }
    if (!isOfTests && !mayHaveTests.test(await text())) return undefined;
    const stats = statOf(fsPath);
    const savedMs = open?.isDirty || !stats ? Infinity : stats.mtimeMs;
    const source = stats && (await this.server.testsIn(file));
    this.tree.testsOf(project).setSource(fsPath, source, savedMs);
    return isOfTests || source?.tests.length ? project : undefined;
  }
}
