/** What to start when there is no launch.json. */
import * as vscode from 'vscode';
import { nothingToDebug } from '../../adapter/errors/extension';
import { apparentKind, projectOf } from '../../adapter/launch/projects/find-project';
import type { TestPosition } from '../../adapter/lsp/protocol';
import type { LanguageServer } from '../language-server';
import { projectName, rangeOf } from '../workspace';
import { entryFor, launchKind, programEntry, runnableProjects, testsEntry } from './entries';

/** Nothing, if the user was asked and declined. */
export async function chooseEntry(
  folder: vscode.WorkspaceFolder | undefined,
  server: LanguageServer,
): Promise<vscode.DebugConfiguration | undefined> {
  const editor = vscode.window.activeTextEditor;
  const forOpenFile = editor?.document.uri.scheme === 'file' ? await entryAtCursor(editor, server) : undefined;
  if (forOpenFile) return forOpenFile;

  const projects = await runnableProjects(folder);
  if (projects.length === 0) throw nothingToDebug();
  const programs = projects.filter((project) => apparentKind(project) !== 'tests');
  const [only, ...others] = programs.length > 0 ? programs : projects;
  const project = others.length === 0 ? only : await pickProject(projects);
  return project === undefined ? undefined : entryFor(project);
}

async function entryAtCursor(
  { document: { uri, languageId }, selection }: vscode.TextEditor,
  server: LanguageServer,
): Promise<vscode.DebugConfiguration | undefined> {
  const project = projectOf(uri.fsPath);
  if (languageId === 'csharp') {
    const filters = testsAt(await server.testsIn(uri), selection.active).map(({ filter }) => filter);
    if (project && filters.length > 0) return testsEntry(project, filters);
    // A file that is in no project is a program by itself.
    if (!(project && apparentKind(project)) && (await server.hasEntryPoint(uri))) {
      return programEntry(project ?? uri.fsPath);
    }
  }
  return project && launchKind(project) ? entryFor(project) : undefined;
}

/** The innermost declarations on the cursor's line, or else all of the file. */
function testsAt(tests: TestPosition[], cursor: vscode.Position): TestPosition[] {
  const innermost = (candidates: TestPosition[]): TestPosition[] =>
    candidates.flatMap((test) => {
      const inner = innermost(test.children ?? []);
      const { start, end } = rangeOf(test);
      return inner.length === 0 && start.line <= cursor.line && cursor.line <= end.line ? test : inner;
    });
  const found = innermost(tests);
  return found.length > 0 ? found : tests;
}

let lastPicked: string | undefined;

/** The last pick comes first, so that F5 and Enter start it again. */
async function pickProject(projects: string[]): Promise<string | undefined> {
  const ordered = projects.toSorted((one, other) => Number(other === lastPicked) - Number(one === lastPicked));
  const items = ordered.map((project) => ({
    label: projectName(project),
    description: vscode.workspace.asRelativePath(project),
    iconPath: new vscode.ThemeIcon(apparentKind(project) === 'tests' ? 'beaker' : 'project'),
    project,
  }));
  const options = { placeHolder: 'Select the project to start', matchOnDescription: true };
  const picked = (await vscode.window.showQuickPick(items, options))?.project;
  lastPicked = picked ?? lastPicked;
  return picked;
}
