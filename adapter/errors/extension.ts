import { Failure } from './failure';

export function nothingToDebug(): Failure {
  return new Failure('user', 'There is no .NET project here. Open a folder that has one, or a .cs file to run alone.');
}

export function noPipeProgram(): Failure {
  return new Failure('user', '"pipeTransport" needs a "pipeProgram", such as "ssh" or "docker".');
}

export function noProcessToPick(): Failure {
  return new Failure(
    'user',
    'No .NET process can be attached to. It must be running, belong to you, and have no debugger yet.',
  );
}

export function browserWarning(command: string, reason: string): string {
  return `The browser ${command} could not be started: ${reason}. Correct "launchBrowser".`;
}

export const buildFailedNotice = (project: string): string =>
  `The build of ${project} failed. Problems has its errors.`;

export const testWithoutResult = 'The run ended without a result for this test. The Debug Console has its output.';
