import { Failure } from './failure';

const reinstall = 'Install Sharpstep again; docs/installing.md lists what it needs of the system.';

export function addonUnusable(reason: string): Failure {
  return new Failure('environment', `Sharpstep's native addon cannot be loaded (${reason}). ${reinstall}`);
}

export function launcherUnusable(file: string): Failure {
  return new Failure('environment', `${file} does not run. It may have lost its permission to. ${reinstall}`);
}

export function dotnetBroken(dotnet: string, printed: string): Failure {
  return new Failure('environment', `${dotnet} does not work. Reinstall .NET from https://dot.net. ${printed}`.trim());
}

export function noSdk(oldest: number): Failure {
  return new Failure(
    'environment',
    `There is no SDK ${oldest} or later. Built programs can be debugged without one, but projects and tests cannot. Get it from https://dot.net.`,
  );
}

export function noSupportedRuntime(oldest: number): Failure {
  return new Failure('environment', `There is no .NET ${oldest} or later. Get it from https://dot.net.`);
}

export function runtimeOutOfRange(version: string, oldest: number, newest: number): string {
  return `${version} is not supported: Sharpstep is made for .NET ${oldest} to ${newest}.`;
}

export function runtimeNewer(version: string | number, newest: number): string {
  const runtime = Number.isNaN(version) ? 'The runtime tells no version, and may be' : `.NET ${version} is`;
  return `${runtime} newer than this Sharpstep, which knows up to .NET ${newest}. It assumes only what it can check, so some values may be missing.`;
}

export function noRuntimeInFolder(folder: string): Failure {
  return new Failure('user', `${folder} holds no .NET runtime with its debugging libraries.`);
}

export function probeMisbehaved(what: string): Failure {
  return new Failure('sharpstep', `The small program ${what}. Please report it, with this output.`);
}
