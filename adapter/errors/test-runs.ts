import { Failure } from './failure';

const quoting = (printed: string): string =>
  printed.trim() ? `The runner printed:\n${printed.trim()}` : 'The runner printed nothing.';

export function notATestProject(project: string): Failure {
  return new Failure(
    'user',
    `${project} is not a test project: it uses neither Microsoft.NET.Test.Sdk, Microsoft.Testing.Platform nor xunit.v3. Remove "test" to run it as a program.`,
  );
}

export function malformedFilter(filter: string, problem: string): Failure {
  const shown = filter.length > 500 ? `${filter.slice(0, 500)}…` : filter;
  return new Failure(
    'user',
    `The test filter "${shown}" ${problem}. A filter reads like "FullyQualifiedName~Cart&Category!=Slow", with a backslash before each of ( ) & | = ! ~ in a value.`,
  );
}

export function unpairedParenthesis(): Failure {
  return new Failure('user', 'NUnit cannot read a filter with a "(" that no ")" follows. End the name before the "(".');
}

export function lineBreakInArgument(): Failure {
  return new Failure(
    'user',
    'xunit.v3 reads its arguments from a file, one on each line, so none can hold a line break.',
  );
}

export function noTestHostInTime(seconds: number, printed: string): Failure {
  return new Failure(
    'environment',
    `No test host started within ${seconds} seconds of the build ("test.hostTimeout" sets that time). ${quoting(printed)}`,
  );
}

export function noTestHost(printed: string): Failure {
  return new Failure('environment', `The test runner ended without starting a test host. ${quoting(printed)}`);
}

export function testListingFailed(printed: string): Failure {
  // The host's message is the same in every language.
  const [, version] = /^Framework: 'Microsoft\.NETCore\.App', version '(\d+\.\d+)/m.exec(printed) ?? [];
  const cause = version ? `.NET ${version} is not installed.` : 'The tests could not be listed.';
  return new Failure(version ? 'environment' : 'program', `${cause} ${quoting(printed)}`);
}

export function noTestMatches(filter: string | undefined): string {
  return filter ? `No test matches the filter "${filter}".` : 'No test was found.';
}

export const noChosenTest = 'None of the chosen tests ran. They are not in this build, or the project excludes them.';

export function filterAndChoice(): Failure {
  return new Failure(
    'user',
    '"test.filter" cannot be combined with "test.ids", "test.names" or "test.at". Give one kind.',
  );
}

export const runCutShort = 'The test run was aborted before all tests had run.';

export const rowsNotSelectableWarning = 'This version of xunit.v3 runs all rows of a theory or none. All rows run.';

export const argumentsIgnoredWarning = 'The tests run under VSTest, whose host takes no arguments: "args" is ignored.';

export function notRunSettings(file: string, key: string): Failure {
  return new Failure('user', `${file} is not a .runsettings file: its root is not <RunSettings>. Correct "${key}".`);
}

export function optionsLeftOutWarning(names: string[]): string {
  return `Left out, as they can run the tests in a process that is not debugged: --${names.join(', --')}.`;
}

export function testsInChildProcess(): Failure {
  return new Failure(
    'user',
    'No test was run: the platform would run them in a child process, which is not debugged. Take the option that asks for that, such as --coverage, --crashdump, --hangdump or --report-trx, out of "args" or testconfig.json.',
  );
}
