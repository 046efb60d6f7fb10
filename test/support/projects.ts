import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Fixture } from './fixtures';
import { findMarker, readMarkers } from './markers';
import { temporaryDirectory } from './paths';

/** Runs a command of the SDK, in such a way that it leaves no build server behind. */
export async function dotnet(cwd: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, MSBUILDDISABLENODEREUSE: '1', UseSharedCompilation: 'false' };
  try {
    return (await promisify(execFile)('dotnet', args, { cwd, env })).stdout;
  } catch (error) {
    // The SDK explains its failures on standard output.
    throw new Error(`dotnet ${args.join(' ')} failed:\n${(error as { stdout?: string }).stdout}`, { cause: error });
  }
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

/** A folder of sources that the debugger is to build, with their markers. It has no assembly until then. */
export type Project = Fixture;

export function projectIn(directory: string): Project {
  const names = fs.readdirSync(directory).filter((name) => /\.[cf]s$/.test(name));
  const sources = names.map((name) => path.join(directory, name));
  const markers = sources.flatMap(readMarkers);
  const marker = (name: string) => findMarker(markers, name);
  return { name: path.basename(directory), dll: '', directory, sources, markers, marker };
}
