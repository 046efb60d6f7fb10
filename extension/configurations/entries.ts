/** The configurations that the extension generates. */
import path from 'node:path';
import type * as vscode from 'vscode';
import { attempt } from '../../adapter/errors/failure';
import { isFile } from '../../adapter/launch/files';
import { apparentKind, type ProjectKind } from '../../adapter/launch/projects/find-project';
import { listProfiles, type ProfileKind } from '../../adapter/launch/settings/launch-profile';
import { projectSettingsFiles } from '../../adapter/launch/settings/surroundings';
import { debugType } from '../names';
import { findFiles, projectFiles, projectName } from '../workspace';

export const attachEntry: vscode.DebugConfiguration = {
  name: 'Attach to a .NET process',
  type: debugType,
  request: 'attach',
  processId: '${command:pickProcess}',
};

export function programEntry(project: string): vscode.DebugConfiguration {
  return { name: projectName(project), type: debugType, request: 'launch', project };
}

/** The keys of `test` that say which tests to run. */
export interface TestChoice {
  filter?: string;
  names?: string[];
  ids?: string[];
  at?: { path: string; line?: number; names?: string[] };
}

export function testsEntry(project: string, test: TestChoice = {}): vscode.DebugConfiguration {
  return { ...programEntry(project), test };
}

export function entryFor(project: string): vscode.DebugConfiguration {
  return apparentKind(project) === 'tests' ? testsEntry(project) : programEntry(project);
}

function profilesOf(project: string, kinds?: ProfileKind[]): string[] {
  const file = projectSettingsFiles(project).find(isFile);
  return (file && attempt(() => listProfiles(file, kinds))) || [];
}

/** A library counts as a program if a profile names its host. */
export function launchKind(project: string): ProjectKind | undefined {
  return apparentKind(project) ?? (profilesOf(project, ['Executable']).length > 0 ? 'program' : undefined);
}

/**
 * Programs, and then test projects. If none looks like a program, all are listed, as an imported file may set
 * `OutputType`.
 */
export async function runnableProjects(folder: vscode.WorkspaceFolder | undefined): Promise<string[]> {
  const projects = (await findFiles(projectFiles, folder)).map(({ fsPath }) => fsPath);
  const ofKind = (kind: string | undefined): string[] => projects.filter((project) => launchKind(project) === kind);
  const programs = ofKind('program');
  return [...(programs.length > 0 ? programs : ofKind(undefined)), ...ofKind('tests')];
}

/** For launch.json: an entry for each project, or for each of its profiles where it has several. */
export async function generateEntries(
  folder: vscode.WorkspaceFolder | undefined,
): Promise<vscode.DebugConfiguration[]> {
  if (!folder) return [attachEntry];
  const entries = (await runnableProjects(folder)).flatMap((project) => {
    // The file may be shared with people on other systems.
    const relative = path.relative(folder.uri.fsPath, project).replaceAll(path.sep, '/');
    const entry = { ...entryFor(project), project: `\${workspaceFolder}/${relative}` };
    const profiles = profilesOf(project);
    if (profiles.length < 2) return entry;
    return profiles.map((profile) => ({
      ...entry,
      name: `${entry.name} (${profile})`,
      launchSettingsProfile: profile,
    }));
  });
  return [...entries, attachEntry];
}
