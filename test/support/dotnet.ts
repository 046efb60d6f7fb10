// Where the SDK is, and which runtime the debugged programs run on: the SDK's own, or the one in the dotnet root that
// SHARPSTEP_TEST_RUNTIME names.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isOn } from './platforms';

export const executable = (name: string) => (isOn('win32') ? `${name}.exe` : name);

function newestIn(...parts: string[]): string {
  const directory = path.join(...parts);
  const versions = fs.existsSync(directory) ? fs.readdirSync(directory).filter((name) => /^\d/.test(name)) : [];
  const newest = versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
  assert.ok(newest, `The tests need a version under ${directory}. Install the .NET SDK with its targeting packs.`);
  return path.join(directory, newest);
}

function findSdkRoot(): string {
  const root = (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((directory) => path.join(directory, executable('dotnet')))
    .filter((muxer) => fs.existsSync(muxer))
    .map((muxer) => path.dirname(fs.realpathSync(muxer)))
    .find((directory) => fs.existsSync(path.join(directory, 'sdk')));
  assert.ok(root, 'The tests need the .NET SDK on PATH.');
  return root;
}

export const sdkRoot = findSdkRoot();
export const sdkDirectory = newestIn(sdkRoot, 'sdk');
export const runtimeRoot = process.env.SHARPSTEP_TEST_RUNTIME ?? sdkRoot;

/** The folder of the runtime under test, which holds the framework's assemblies. */
export const runtimeDirectory = newestIn(runtimeRoot, 'shared', 'Microsoft.NETCore.App');
export const runtimeMajor = Number.parseInt(path.basename(runtimeDirectory));

/** A runtime that is newer than the SDK brings its own compiler. */
export const compilerDirectory =
  [path.join(runtimeRoot, 'compiler')].find((directory) => fs.existsSync(directory)) ??
  path.join(sdkDirectory, 'Roslyn', 'bincore');

/** Whether the fixtures' async methods are compiled without state machines, which needs .NET 11. */
export const isRuntimeAsync = process.env.SHARPSTEP_TEST_RUNTIME_ASYNC === '1';

/** The variables that make `dotnet` and app hosts use the runtime under test. */
export const runtimeEnvironment: NodeJS.ProcessEnv = {
  DOTNET_ROOT: runtimeRoot,
  [`DOTNET_ROOT_${process.arch.toUpperCase()}`]: runtimeRoot,
  PATH: `${runtimeRoot}${path.delimiter}${process.env.PATH}`,
};

export function referenceAssemblies(framework: string): string[] {
  const directory = path.join(newestIn(runtimeRoot, 'packs', `${framework}.Ref`), 'ref', `net${runtimeMajor}.0`);
  return fs
    .readdirSync(directory)
    .filter((name) => name.endsWith('.dll'))
    .map((name) => path.join(directory, name));
}
