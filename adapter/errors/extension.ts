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

export const testWithoutResult = 'The run broke off before this test had a result. The output of the run says why.';

export const testNotBuilt = ({ text }: { text: string }): string => `It does not compile: ${text}`;

export const frameworkUnrunnable = 'Sharpstep cannot run this framework here';

export const listNotBuilt = 'The build failed. See Problems.';

export const noSessionToDump = (): Failure => new Failure('user', 'Start debugging a .NET program first.');

export const changeNotices = {
  applied: '$(flame) The changes are applied.',
  unchanged: 'There are no changes to apply.',
  failed: (why: string): string => `The changes do not compile, and the program runs its old code. ${why}`,
  restartNeeded: (why: string): string => `The program must restart to run the changes. ${why}`,
  restart: 'Restart',
  showProblems: 'Show Problems',
};
