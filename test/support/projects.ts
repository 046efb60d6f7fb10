import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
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
