import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Fixture } from './fixtures';
import { findMarker, readMarkers } from './markers';
import { temporaryDirectory } from './paths';
import { withUnixLines } from './platforms';

/** Runs a command of the SDK, in such a way that it leaves no build server behind, and tells how it ended. */
export function runDotnet(cwd: string, args: string[], variables = {}): Promise<{ exitCode: number; printed: string }> {
  const env = { ...process.env, MSBUILDDISABLENODEREUSE: '1', UseSharedCompilation: 'false', ...variables };
  return new Promise((resolve) =>
    execFile('dotnet', args, { cwd, env }, (error, stdout, stderr) =>
      resolve({ exitCode: error ? Number(error.code) : 0, printed: withUnixLines(stdout + stderr) }),
    ),
  );
}

/** The same for a command that must succeed. */
export async function dotnet(cwd: string, ...args: string[]): Promise<string> {
  const { exitCode, printed } = await runDotnet(cwd, args);
  assert.equal(exitCode, 0, `dotnet ${args.join(' ')} failed:\n${printed}`);
  return printed;
}

/** Makes a project from one of the SDK's templates, and gives its folder. */
export async function newProject(template: string, name: string, ...options: string[]): Promise<string> {
  const parent = temporaryDirectory();
  await dotnet(parent, 'new', template, '--name', name, '--no-restore', '--no-update-check', ...options);
  return path.join(parent, name);
}

/** Sets properties in the project file of a folder. An empty value takes one out. */
export function editProject(folder: string, properties: Record<string, string>): void {
  const file = path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith('proj')) ?? '');
  const elements = Object.entries(properties).map(([name, value]) => `<${name}>${value}</${name}>`);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('</PropertyGroup>', `${elements.join('')}$&`));
}

/**
 * Adds MSBuild's XML for the rows of a table to one project, each under the condition that the variable ROW has its index.
 * So no row changes a file, which would have the project compiled again.
 */
export function addRows(folder: string, rows: { properties?: string; computed?: string }[]): void {
  const groups = rows.map(({ properties = '', computed = '' }, index) => {
    const when = `Condition="'$(ROW)' == '${index}'"`;
    return `<PropertyGroup ${when}>${properties}</PropertyGroup>
      <Target Name="Row${index}" BeforeTargets="ComputeRunArguments" ${when}><PropertyGroup>${computed}</PropertyGroup></Target>`;
  });
  fs.writeFileSync(path.join(folder, 'Directory.Build.props'), `<Project>${groups.join('\n')}</Project>`);
}

/** Whether the tables that have the SDK as their oracle run in full, and not only their most telling rows. */
export const runsAllRows = Boolean(process.env.SHARPSTEP_TEST_ALL_ROWS);

/** A folder of sources that the debugger is to build, with their markers. It has no assembly until then. */
export type Project = Fixture;

export function projectIn(directory: string): Project {
  const names = fs.readdirSync(directory).filter((name) => /\.[cf]s$/.test(name));
  const sources = names.map((name) => path.join(directory, name));
  const markers = sources.flatMap(readMarkers);
  const marker = (name: string) => findMarker(markers, name);
  return { name: path.basename(directory), dll: '', directory, sources, markers, marker };
}
