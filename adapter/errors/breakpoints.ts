import { Failure } from './failure';

export const badHitCount = (text: string): Failure =>
  new Failure('user', `The hit count "${text}" is not understood. Write it as 5, ==5, >5, >=5, <5, <=5 or %5.`);

export const badFunctionName = (text: string): Failure =>
  new Failure('user', `"${text}" does not name a method. Write it as Method, Type.Method or Type.Method(int, string).`);

export const conditionNotBool = (type: string): Failure => new Failure('user', `It is of type ${type}, not bool.`);

/** Why a condition cannot be tested inside the program, as the end of a sentence. */
export const outsideOnly = (reason: string): Failure => new Failure('program', reason);

/** The `message` of a breakpoint. */
export const breakpointNotes = {
  notStarted: 'The breakpoint binds when its module loads.',
  noModule: (file: string): string => `No module loaded so far has symbols for ${file}.`,
  noSymbols: (module: string, reason: string): string => `${module} has no symbols: ${reason}.`,
  noFunction: (name: string): string => `No module loaded so far has a method ${name}.`,
  severalFiles: (module: string, files: string[]): string =>
    `${module} has several files of that name. Give the path of one: ${files.join(', ')}`,
  noCode: (file: string, line: number): string => `${file} has no code at or after line ${line}.`,
  changedSource: (module: string, file: string): string =>
    `${module} was built from a different ${file} than the one open. Rebuild, or set "requireExactSource": false.`,
  optimized: (module: string): string =>
    `${module} is optimized, so this breakpoint may not hit: code can be inlined or removed. ` +
    'Use a Debug build, or set "suppressJITOptimizations": true.',
  asyncVersion: (version: number, isAttach: boolean): string =>
    `This breakpoint may not hit when async code awaits the method: .NET ${version} has a fault there, and Sharpstep ` +
    `could not mend it in this process. ${isAttach ? 'Launch the program instead.' : 'Declare the method async.'}`,
  compiledAway: (module: string): string =>
    `The compiled code of ${module} has no place for this breakpoint. ` +
    'Use a Debug build, or set "suppressJITOptimizations": true.',
  slow: (condition: string, reason: string): string =>
    `The condition "${condition}" stops the program for each test, which is slow. It cannot run inside the program: ${reason}`.replace(
      /\.?$/,
      '.',
    ),
  conditionFailed: (condition: string, reason: string): string =>
    `The breakpoint's condition "${condition}" could not be evaluated. ${reason}`,
};
