import { Failure } from './failure';

export function nothingToAttachTo(): Failure {
  return new Failure('user', 'The configuration names no process. Set "processId" or "processName".');
}

export function malformedProcessId(id: string | number): Failure {
  return new Failure('user', `"processId" must be a whole number above 0, but it is ${JSON.stringify(id)}.`);
}

export function noSuchProcess(pid: number): Failure {
  return new Failure('user', `There is no process ${pid}. It may have ended.`);
}

export function noProcessNamed(name: string): Failure {
  return new Failure('user', `No process is named "${name}". Give the name of its executable or of its dll.`);
}

export function severalProcesses(name: string, candidates: { pid: number; commandLine: string }[]): Failure {
  const list = candidates.map(({ pid, commandLine }) => `\n  ${pid}  ${commandLine}`).join('');
  return new Failure('user', `Several processes are named "${name}". Set "processId" to one of them:${list}`);
}

export function processNotDotnet(pid: number, name: string): Failure {
  return new Failure('user', `Process ${pid} (${name}) is not a .NET process: it has loaded no .NET runtime.`);
}

export function processUnsupported(pid: number, name: string, nature: string): Failure {
  return new Failure(
    'user',
    `Process ${pid} (${name}) is ${nature}. Sharpstep debugs 64-bit programs on .NET 8 or later.`,
  );
}

export function attachNotPermitted(pid: number, name: string): Failure {
  return new Failure(
    'environment',
    `Attaching to process ${pid} (${name}) is not permitted. Run the debugger as the user who owns that process, and as an administrator if that process is elevated.`,
  );
}

export function alreadyDebugged(pid: number, name: string): Failure {
  return new Failure('user', `Process ${pid} (${name}) is already being debugged. Detach the other debugger first.`);
}

export function processDiagnosticsOff(pid: number, name: string, variable: string): Failure {
  return new Failure(
    'program',
    `Process ${pid} (${name}) was started with ${variable}=0, which turns diagnostics off. Restart it without that.`,
  );
}

export function debuggerPipesMissing(pid: number, name: string, folder: string): Failure {
  if (folder === '')
    return new Failure('program', `Process ${pid} (${name}) has its diagnostics off. Restart it with them on.`);
  return new Failure(
    'program',
    `Process ${pid} (${name}) has no debugger pipes in ${folder}: its diagnostics are off, or the files could not be made or were deleted. Restart it.`,
  );
}

export const deputyEnded = 'The process that debugs the attached program has ended. Windows ends the program with it.';

export function resumeFailed(pid: number, reason: string): Failure {
  return new Failure('program', `Process ${pid} waits for a diagnostics tool and could not be resumed: ${reason}.`);
}

export function runtimeLibrariesMissing(program: string, version: string | undefined, libraries: string[]): Failure {
  const runtime = version ? `.NET ${version}` : 'the .NET runtime';
  return new Failure(
    'environment',
    `${program} has ${runtime} built in, and debugging it needs ${libraries.join(' and ')} of that very build. ` +
      'Install that runtime, or copy the two files from its runtime pack to the folder of the program.',
  );
}
