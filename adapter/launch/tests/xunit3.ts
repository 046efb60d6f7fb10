/**
 * xunit.v3, whose test project is a program with a runner built in. Arguments given in a response file always reach that
 * runner, even in a project set up for Microsoft.Testing.Platform; unlike `-automated`, they leave tests their console.
 */
import { lineBreakInArgument, rowsNotSelectableWarning, testListingFailed } from '../../errors/test-runs';
import { runTool } from '../tool';
import type { TestFilter } from './filter';
import { invokeTests, launchArguments, startHost, temporaryFile, type RunningTests, type TestRun } from './test-run';
import { XunitMessages } from './xunit3-messages';

interface ListedTest {
  DisplayName: string;
  Class: string;
  Method: string;
  /** From package version 3. */
  ID?: string;
  Traits?: Record<string, string[]>;
}

const eachRow = '-preEnumerateTheories';

export async function xunit3(run: TestRun): Promise<RunningTests> {
  const { filter, report } = run;
  const selection = filter ? await translate(run, filter) : [];
  const args = [...launchArguments(run), '-reporter', 'json', '-noAutoReporters', '-noLogo', '-noColor', ...selection];
  if (args.some((argument) => /[\r\n]/.test(argument))) throw lineBreakInArgument();

  const responseFile = temporaryFile(run, 'xunit.rsp', args.join('\n'));
  const messages = new XunitMessages(report);
  const host = await startHost(run, invokeTests(run, ['@@', responseFile]), (stream, text) =>
    stream === 'stdout' ? messages.read(text) : report.print(stream, text),
  );
  const finished = host.ended.then((ending) => {
    messages.end();
    return { ending, completed: messages.sawFinish || ending.exitCode === 0 };
  });
  return { host, finished };
}

/** The runner's own filters cannot say all that VSTest's can, so the tests that match are named one by one. */
async function translate(run: TestRun, filter: TestFilter): Promise<string[]> {
  const tests = await listTests(run);
  const chosen = new Set(tests.filter((test) => matches(filter, test)));
  if (chosen.size === 0) return ['-method', '(none)'];

  const methodOf = (test: ListedTest): string => `${test.Class}.${test.Method}`;
  const methods = new Set([...chosen].map(methodOf));
  if (tests.some((test) => methods.has(methodOf(test)) && !chosen.has(test))) {
    const ids = [...chosen].flatMap(({ ID }) => ID ?? []);
    if (ids.length === chosen.size) return [eachRow, ...ids.flatMap((id) => ['-id', id])];
    run.context.say(rowsNotSelectableWarning);
  }
  return [...methods].flatMap((method) => ['-method', method]);
}

function matches(filter: TestFilter, { Class, Method, DisplayName, Traits = {} }: ListedTest): boolean {
  const traits = Object.entries(Traits).flatMap(([name, values]) =>
    values.map((value): [string, string] => [name, value]),
  );
  return filter.matches({ className: Class, method: Method, displayName: DisplayName, traits });
}

async function listTests(run: TestRun): Promise<ListedTest[]> {
  const printed = { stdout: '', stderr: '' };
  const listing = invokeTests(run, ['-automated', '-list', 'full/json', eachRow]);
  const { exitCode } = await runTool(run.context.launchers, listing, (stream, text) => (printed[stream] += text));
  const json = printed.stdout.split('\n').findLast((line) => /^\[(\{.*\})?\]\s*$/.test(line));
  if (exitCode !== 0 || !json) throw testListingFailed(printed.stdout + printed.stderr);
  return JSON.parse(json) as ListedTest[];
}
