import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readdirSync, readFileSync, type Dirent } from 'node:fs';
import path from 'node:path';
import * as errors from '../../errors/projects';
import { isFile, isFolder, resolvePath } from '../files';
import { readJsonFile } from '../settings/json-file';

export type ProjectKind = 'program' | 'tests';

const projectFile = /\.(cs|fs|vb)proj$/i;
const solutionFile = /\.slnx?$/i;
const solutionFilter = /\.slnf$/i;
const skippedFolder = /^(\..*|bin|obj|node_modules)$/;
const searchDepth = 4;

/** The one project file, or `.cs` file, that `project` means. */
export function findProject(project: string, cwd: string | undefined, wanted: ProjectKind): string {
  const meanings = [path.resolve(project), path.resolve(cwd ?? '', project)];
  const place = meanings.find((meaning) => isFile(meaning) || isFolder(meaning));
  if (!place) throw errors.projectMissing(path.resolve(project));
  if (isFolder(place)) return choose(place, projectsOfFolder(place), wanted);
  if (solutionFile.test(place)) return choose(place, [projectsOfSolution(place)], wanted);
  if (solutionFilter.test(place)) return choose(place, [projectsOfFilter(place)], wanted);
  if (projectFile.test(place) || /\.cs$/i.test(place)) return place;
  throw errors.notAProject(place);
}

/** The project in the nearest folder, from the file's own upwards, that has one. */
export function projectOf(file: string): string | undefined {
  const folder = path.dirname(file);
  return folder === file ? undefined : (filesIn(folder, projectFile, 0)[0] ?? projectOf(folder));
}

/** Takes the first group that has projects of the wanted kind, or else the first that has any. */
function choose(place: string, groups: Iterable<string[]>, wanted: ProjectKind): string {
  let candidates: string[] = [];
  for (const group of groups) {
    const fitting = group.filter((project) => apparentKind(project) === wanted);
    if (fitting.length > 0 || candidates.length === 0) candidates = fitting.length > 0 ? fitting : group;
    if (fitting.length > 0) break;
  }
  const [only, ...others] = new Set(candidates);
  if (!only) throw errors.noProjectIn(place);
  if (others.length > 0) throw errors.severalProjects(place, [only, ...others]);
  return only;
}

/** In order of preference: the folder's own projects, those of its solutions, and all below it. */
function* projectsOfFolder(folder: string): Generator<string[]> {
  yield filesIn(folder, projectFile, 0);
  yield filesIn(folder, solutionFile, 0).flatMap(projectsOfSolution);
  yield filesIn(folder, projectFile, searchDepth);
}

function filesIn(folder: string, kind: RegExp, depth: number): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
  return entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return kind.test(entry.name) && isFile(file) ? [file] : [];
    return depth > 0 && !skippedFolder.test(entry.name) ? filesIn(file, kind, depth - 1) : [];
  });
}

/** Both formats, the old text and the XML, give each project's path in double quotes. */
function projectsOfSolution(solution: string): string[] {
  return [...markupOf(solution).matchAll(/"([^"\n]+\.(?:cs|fs|vb)proj)"/gi)]
    .map(([, relative = '']) => resolvePath(path.dirname(solution), relative))
    .filter(isFile);
}

/** A solution filter names its solution from its own folder, and its projects from the solution's. */
function projectsOfFilter(filter: string): string[] {
  const json = readJsonFile(filter, 'project') as
    { solution?: { path?: unknown; projects?: unknown } } | null | undefined;
  const { path: solution, projects } = json?.solution ?? {};
  if (typeof solution !== 'string' || !Array.isArray(projects)) throw errors.notASolutionFilter(filter);
  const folder = path.dirname(resolvePath(path.dirname(filter), solution));
  const files = projects
    .map((project) => resolvePath(folder, String(project)))
    .filter((file) => projectFile.test(file));
  // Skipping it could leave another program as the only one.
  const missing = files.find((file) => !isFile(file));
  if (missing) throw errors.filteredProjectMissing(filter, missing);
  return files;
}

/** Judged by the project's text, as asking MSBuild takes half a second a project. It only narrows a choice. */
export function apparentKind(project: string): ProjectKind | undefined {
  const markup = markupOf(project);
  const testPackage =
    /Include="(Microsoft\.NET\.Test\.Sdk|xunit(\.v3(\.mtp-[\w-]+)?)?|NUnit3TestAdapter|MSTest|TUnit)"/i;
  if (testPackage.test(markup) || /"MSTest\.Sdk|<IsTestProject>\s*true/i.test(markup)) return 'tests';
  if (/<OutputType>\s*Library/i.test(markup)) return undefined;
  return /<OutputType>\s*(Win)?Exe|"Microsoft\.NET\.Sdk\.(Web|Worker)|"Aspire\.AppHost/i.test(markup)
    ? 'program'
    : undefined;
}

function markupOf(file: string): string {
  return legacyHookDecode(readFileSync(file)).replace(/<!--[^]*?-->/g, '');
}
