import { Failure } from './failure';

export function unsupportedPlatform(platform: string): Failure {
  return new Failure(
    'environment',
    `Sharpstep runs on Windows x64, and on Linux x64 and arm64 with glibc. This is ${platform}. ` +
      'Run the program and Sharpstep in a container with Debian or Ubuntu, such as a dev container.',
  );
}

export function alreadyStarted(): Failure {
  return new Failure('user', 'This debugger has had its program. Start another "sharpstep dap" for the next one.');
}

export function launchCancelled(): Failure {
  return new Failure('user', 'The launch was cancelled.');
}

export function programMissing(program: string): Failure {
  return new Failure('user', `The program ${program} does not exist. Build it first, or correct "program".`);
}

export function programIsFolder(program: string): Failure {
  return new Failure(
    'user',
    `The program ${program} is a directory. Set "program" to the built dll, or give the folder as "project".`,
  );
}

export function programIsSource(program: string): Failure {
  return new Failure('user', `${program} is not a .NET program until it is built. Give it as "project" instead.`);
}

export function programUnreadable(program: string, cause: Error): Failure {
  return new Failure('environment', `The program ${program} cannot be read: ${cause.message}.`, { cause });
}

export function notDotnet(program: string, nature: string): Failure {
  return new Failure(
    'user',
    `${program} is not a .NET program: it is ${nature}. Set "program" to the dll or the executable that the build made.`,
  );
}

export function programUnsupported(program: string, nature: string): Failure {
  return new Failure('user', `${program} is ${nature}. Sharpstep debugs 64-bit programs on .NET 8 or later.`);
}

export function nativeAot(program: string): Failure {
  return new Failure(
    'user',
    `${program} was compiled with Native AOT, and has no .NET runtime to debug. ` +
      'Launch the ordinary build of its project, or use a native debugger such as gdb or lldb.',
  );
}

export function classLibrary(program: string): Failure {
  return new Failure(
    'user',
    `${program} is a class library: it has no entry point. Set "program" to a program that uses it.`,
  );
}

export function runtimeConfigMissing(program: string, runtimeConfig: string): Failure {
  return new Failure(
    'user',
    `${program} cannot be run: ${runtimeConfig}, which names its runtime, is not beside it. ` +
      'Launch the copy under bin, not obj, of a project that targets .NET 8 or later.',
  );
}

export function notExecutable(program: string): Failure {
  return new Failure('user', `${program} is not marked as executable. Run "chmod +x" on it, or launch its dll.`);
}

export function workingFolderMissing(folder: string, setting: string): Failure {
  return new Failure('user', `The working directory ${folder} does not exist or is no folder. Correct ${setting}.`);
}

export function executableMissing(name: string, setting: string): Failure {
  return new Failure(
    'user',
    `The executable ${name} does not exist, in the project's folder or on PATH. Correct ${setting}.`,
  );
}

export function temporaryFolderUnusable(folder: string): Failure {
  return new Failure(
    'environment',
    `The runtime talks to a debugger through files in ${folder}, which is missing or read-only. Correct TMPDIR.`,
  );
}

export function dotnetMissing(): Failure {
  return new Failure(
    'environment',
    'The "dotnet" command is not on PATH, in DOTNET_ROOT or in ~/.dotnet. Install .NET from https://dot.net, or add it to PATH.',
  );
}

export function diagnosticsTurnedOff(variable: string): Failure {
  return new Failure(
    'user',
    `The program's environment sets ${variable}=0, which turns debugging off. Remove it, or run without debugging.`,
  );
}

export function launcherFailed(detail: string): Failure {
  return new Failure('environment', `The program could not be started (${detail}).`);
}

export function endedBeforeRuntime(program: string, ending: string, printed: string): Failure {
  const said = printed.trim() ? `It printed:\n${printed.trim()}` : 'If it ran in a terminal, the reason is there.';
  return new Failure('environment', `${program} ${ending} before a .NET runtime started in it. ${said}`);
}

export function wrapperEnded(wrapper: string, ending: string): Failure {
  return new Failure(
    'user',
    `${wrapper} ${ending} without becoming a .NET program, so nothing was debugged. Run without debugging and attach or, on Linux, have the script start the program with "exec".`,
  );
}

export function runtimeNeverStarted(program: string, seconds: number): Failure {
  return new Failure(
    'program',
    `${program} started no .NET runtime within ${seconds} seconds. If it loads one later, start it yourself and attach.`,
  );
}

export function endedWhileConnecting(program: string): Failure {
  return new Failure('program', `${program} ended while the debugger was connecting to it.`);
}

export function detachTimedOut(program: string): Failure {
  return new Failure('program', `${program} did not answer the request to detach, and may still hold breakpoints.`);
}

export const unguarded = (program: string, endsWithDebugger: boolean): string =>
  `There is no guard for this runtime. If the debugger is killed before it detaches, ${program} will ${endsWithDebugger ? 'end' : 'hang'}.`;

export const detachDeferred = (program: string): string =>
  `${program} does not answer now. It will be detached from as soon as it does.`;

export const killedAtStop = (reason: string): string =>
  `While it was shutting down, the program came to a stop (${reason}), and was killed before that statement ran.`;

export const killedForLateness = (seconds: number): string =>
  `The program was asked to end, and was killed as it had not after ${seconds} seconds.`;

export function noInput(): Failure {
  return new Failure(
    'user',
    'Only a program that was launched in the internal console takes its input from the debugger.',
  );
}

export function terminalSilent(seconds: number): Failure {
  return new Failure(
    'environment',
    `The editor's terminal did not start the program within ${seconds} seconds. Look at the terminal, or set "console" to "internalConsole".`,
  );
}

export const noTerminalWarning = 'This editor offers no terminal, so the program runs in the debug console.';

export const outputLogWarning = '"targetOutputLogPath" gets no output of a program that runs in a terminal.';
