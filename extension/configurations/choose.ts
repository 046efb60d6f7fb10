/** What to start when there is no launch.json. */
import * as vscode from 'vscode';
import { nothingToDebug } from '../../adapter/errors/extension';
import { apparentKind, projectOf } from '../../adapter/launch/projects/find-project';
import type { Declaration, SourceTests, TestPosition } from '../../adapter/lsp/protocol';
import type { LanguageServer } from '../language-server';
import { projectName } from '../workspace';
import { entryFor, launchKind, programEntry, runnableProjects, testsEntry, type TestChoice } from './entries';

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
    const source = await server.testsIn(uri);
    if (project && (source.tests.length > 0 || apparentKind(project) === 'tests'))
      return testsEntry(project, testsAt(source, uri.fsPath, selection.active.line));
    // A file that is in no project is a program by itself.
    if (!(project && apparentKind(project)) && (await server.hasEntryPoint(uri))) {
      return programEntry(project ?? uri.fsPath);
    }
  }
  if (project && /\.(fs|vb)$/.test(uri.path) && apparentKind(project) === 'tests')
    return testsEntry(project, { at: { path: uri.fsPath, line: selection.active.line + 1 } });
  return project && launchKind(project) ? entryFor(project) : undefined;
}

/**
 * The test on the line, or else all of the file. What is no test by this file alone may be one by a base class or an
 * attribute from another, so the runner decides between a method and the classes around it.
 */
function testsAt({ tests, declarations }: SourceTests, path: string, line: number): TestChoice {
  const spans = ({ range }: Declaration): boolean => range.start.line <= line && line <= range.end.line;
  const namesOf = (all: Declaration[]): string[] => [
    ...new Set(all.map(({ fullyQualifiedName }) => fullyQualifiedName)),
  ];
  const methodsIn = (all: TestPosition[]): TestPosition[] =>
    all.flatMap((test) => (test.kind === 'method' ? test : methodsIn(test.children ?? [])));
  const methods = methodsIn(tests).filter(spans);
  if (methods.length > 0) return { names: namesOf(methods) };
  const around = declarations.filter(spans).reverse();
  if (around.length > 0) return { at: { path, names: namesOf(around) } };
  return tests.length > 0 ? { names: namesOf(tests) } : { at: { path, names: namesOf(declarations.slice(0, 1)) } };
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
