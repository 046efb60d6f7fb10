import path from 'node:path';
import { Failure } from './failure';

const listed = (items: string[]): string => items.map((item) => `\n  ${item}`).join('');

export function projectMissing(project: string): Failure {
  return new Failure('user', `The project ${project} does not exist. Correct "project".`);
}

export function notAProject(file: string): Failure {
  return new Failure(
    'user',
    `${file} is not a project, a solution, a folder or a .cs file. If it is already built, give it as "program".`,
  );
}

export function notASolutionFilter(file: string): Failure {
  return new Failure(
    'user',
    `${file} is not a solution filter: it needs "solution", with a "path" and a list of "projects".`,
  );
}

export function filteredProjectMissing(filter: string, project: string): Failure {
  return new Failure('user', `${filter} lists the project ${project}, which does not exist. Correct the list.`);
}

export function noProjectIn(place: string): Failure {
  return new Failure('user', `There is no project in ${place}. Set "project" to a project file or a .cs file.`);
}

export function severalProjects(place: string, candidates: string[]): Failure {
  return new Failure('user', `${place} has several projects. Set "project" to one of them:${listed(candidates)}`);
}

export function projectUnreadable(project: string, printed: string): Failure {
  return new Failure('user', `MSBuild cannot read ${project}:\n${printed}`);
}

export function buildFailed(project: string, errors: string): Failure {
  return new Failure('user', `The build of ${project} failed:\n${errors}`);
}

export function frameworkNotTargeted(project: string, framework: string, targeted: string[]): Failure {
  return new Failure(
    'user',
    `${project} does not target ${framework}. Set "targetFramework" to one of: ${targeted.join(', ')}.`,
  );
}

export function noRunnableFramework(project: string, targeted: string[]): Failure {
  return new Failure(
    'user',
    `${project} targets only ${targeted.join(', ')}. Sharpstep needs .NET 8 or later, for this system, and does not debug the .NET Framework.`,
  );
}

export function projectIsLibrary(project: string): Failure {
  return new Failure(
    'user',
    `${project} builds a class library, which cannot be run. Set "project" to a program that uses it, give it an "Executable" profile, or add "test": {} (--test for sharpstep trace) if it holds tests.`,
  );
}

export function testProjectWarning(project: string): string {
  return `${project} is a test project. To run its tests, add "test": {} to the configuration, or --test to sharpstep trace.`;
}

export function argumentsReplacedWarning(project: string): string {
  return `"args" replaces the arguments that ${project} sets in StartArguments or RunArguments. Repeat there those that the program needs.`;
}

export function profileArgumentsUnusedWarning(profile: string): string {
  return `As under "dotnet run", the profile "${profile}" gives no arguments to a project that has its own or lacks an app host. "args" does.`;
}

export function alwaysBuiltNote(project: string, input: string): string {
  return `${path.basename(project)} is built at every launch, as the inputs of ${input} are unknown.`;
}

export function buildUnrecordedWarning(project: string, cause: string): string {
  return `The next launch will build ${path.basename(project)} again, as this build could not be recorded: ${cause}`;
}

export const waitingForBuildNote = 'Waiting for another launch, which is building a part of this project.';
