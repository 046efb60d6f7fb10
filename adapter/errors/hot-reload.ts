import { Failure } from './failure';

const nameList = (names: string[]): string =>
  names.length > 3 ? `${names.slice(0, 3).join(', ')} and ${names.length - 3} more` : names.join(', ');

export const noHotReload = (): Failure =>
  new Failure(
    'user',
    'Hot Reload works only for a program that is launched with "project", and "hotReload" not "off". Restart the program to run the changes.',
  );

export const addedField = (name: string): Failure =>
  new Failure('program', `${name} was added by Hot Reload, and the runtime keeps it outside its object.`);

export const addedToGeneric = (name: string): Failure =>
  new Failure(
    'program',
    `${name} was added to a generic class by Hot Reload, and the runtime does not tell debuggers where it is.`,
  );

export const codeGone = (): Failure => new Failure('program', 'No call runs this old code any more.');

export const jumpInOldCode = (): Failure =>
  new Failure('program', 'This call still runs its old code. Step on until it has left the catch or finally block.');

export const compilerMissing = (): Failure =>
  new Failure('environment', 'Its files are missing from this installation. Install Sharpstep again.');

export const compilerEnded = (how: string): Failure =>
  new Failure('environment', `The process that compiles the changes has ended. ${how}`.trimEnd());

/** Why an edit needs a restart, beside the compiler's own reasons. */
export const obstacles = {
  unavailable: (why: string): string => `Hot Reload is not available. ${why}`,
  notEditable: (module: string): string => `${module} is not a Debug build, so its code cannot be changed as it runs.`,
  rebuilt: (module: string): string => `${module} has been built again since the program started.`,
  refused: (module: string, why: string): string => `The runtime could not change ${module}. ${why}`,
  lateInstantiation: (type: string): string =>
    `The runtime can add a method or a lambda to the generic code of ${type.replace(/`\d+$/, '')} only once the program has used that with all its type arguments.`,
  stackalloc: (method: string): string => `${method} is running and uses stackalloc, so it cannot go on in new code.`,
  lostPlace: (method: string): string =>
    `${method} is running, and the new code has no clear place for it to go on at.`,
  lostVariable: (method: string, variable: string | undefined): string =>
    `${method} is running, and ${variable ?? 'a variable'} would lose its value, as its type or the lambdas that capture it have changed.`,
};

export const hotReloadNotes = {
  progress: 'Applying code changes',
  applied: (files: string[]): string => `Applied the changes to ${nameList(files)}.`,
  failed: 'The changes do not compile, so the program goes on with its old code.',
  restartNeeded:
    'The changes cannot be applied to the running program, which goes on with its old code. Restart it to run them.',
  unset: (variable: string, method: string): string =>
    `${method} is past the place where it sets the new variable ${variable}, which has its default value until that runs.`,
  handlerThrew: (handler: string, exception: string): string => `The update handler ${handler} threw ${exception}`,
  handlersNotRun: (why: string): string =>
    `The update handlers could not be run, so ASP.NET Core and serializers may not see the changes. The program's diagnostic port gave: ${why}`,
  slowOldCode: (method: string): string =>
    `${method} is still running its old code, which the runtime runs very slowly. It gets the new code at its next call.`,
  recordingCut: 'Nothing after the first edit that Hot Reload applied was recorded.',
  oldCode: '[old code]',
  notApplied: (file: string): string =>
    `This line of ${file} is new, and the change has not been applied to the program.`,
  underWatch:
    'This program runs under `dotnet watch`, which cannot apply edits while a debugger is attached. Launch it with "project" instead, for Sharpstep\'s own Hot Reload, or use `dotnet watch --no-hot-reload`, which restarts it.',
};
