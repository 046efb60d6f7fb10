import { Failure } from './failure';

export function targetMissing(target: string): Failure {
  return new Failure('user', `${target} does not exist. Name a dll, an app host, a project, its folder or a .cs file.`);
}

export function malformedPlace(text: string): Failure {
  return new Failure('user', `"${text}" is not a place. Give --at a file and a line, as in Program.cs:12.`);
}

export function sourceNotFound(file: string, folders: string[]): Failure {
  return new Failure('user', `There is no ${file} under ${folders.join(' or ')}. Check its name, or give its path.`);
}

export function ambiguousSource(file: string, matches: string[]): Failure {
  return new Failure('user', `Several files are called ${file}. Give the path of one:\n  ${matches.join('\n  ')}`);
}

export function linePastEnd(file: string, line: number, lineCount: number): Failure {
  return new Failure('user', `${file} has no line ${line}: it ends at line ${lineCount}.`);
}

export function neverBound(place: string, reason = 'No module that the program loaded has code for it.'): string {
  return `No breakpoint could be set at ${place}. ${reason}`;
}

export function neverReached(place: string): string {
  return `The program did not reach ${place}.`;
}

export function endedWithoutExit(): Failure {
  return new Failure('sharpstep', 'The debugger let go of the program before it exited. Please report it.');
}

export const malformedSourceMap = (text: string): Failure =>
  new Failure('user', `"${text}" maps no folder. Write it as BUILT=LOCAL, such as /src=./shop.`);
