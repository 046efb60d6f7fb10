/**
 * xunit.v3, whose test project is a program with a runner built in. Arguments given in a response file always reach that
 * runner, even in a project set up for Microsoft.Testing.Platform; unlike `-automated`, they leave tests their console.
 */
import { lineBreakInArgument, rowsNotSelectableWarning, testListingFailed } from '../../errors/test-runs';
import { runTool } from '../tool';
import type { Choice } from './choice';
import type { TestFilter } from './filter';
import type { RunnerTest } from './test-case';
import { invokeTests, launchArguments, startHost, temporaryFile } from './test-run';
import type { Runner, RunningTests, TestRun } from './test-run';
import { XunitMessages } from './xunit3-messages';

interface ListedTest {
  DisplayName: string;
  Class: string;
  Method: string;
  /** From package version 3. */
  ID?: string;
  Explicit?: boolean;
  Traits?: Record<string, string[]>;
}

const eachRow = '-preEnumerateTheories';

const idOf = ({ ID, DisplayName }: ListedTest): string => ID ?? DisplayName;
const methodOf = ({ Class, Method }: ListedTest): string => `${Class}.${Method}`;

export class Xunit3 implements Runner {
  listed: ListedTest[] | undefined;

  constructor(private readonly run: TestRun) {}

  async list(): Promise<RunnerTest[]> {
    const tests = await this.allowed();
    return tests.map((test) => ({ id: idOf(test), name: test.DisplayName, fullyQualifiedName: methodOf(test) }));
  }

  async start(choice: Choice | undefined): Promise<RunningTests> {
    const { run } = this;
    const { filter, report } = run;
    const ids = choice && new Set(choice.tests.map(({ id }) => id));
    const chosen = (filter ?? ids) && (await this.allowed()).filter((test) => ids?.has(idOf(test)) ?? true);
    const selection = [
      // Its results then have the ids that were listed.
      ...(this.listed ? [eachRow] : []),
      ...(chosen ? this.optionsFor(chosen) : []),
      ...(choice && chosen?.length && chosen.every((test) => test.Explicit) ? ['-explicit', 'on'] : []),
    ];
    const args = [
      ...launchArguments(run),
      '-reporter',
      'json',
      '-noAutoReporters',
      '-noLogo',
      '-noColor',
      ...selection,
    ];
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
  private async allowed(): Promise<ListedTest[]> {
    const { filter } = this.run;
    this.listed ??= await listTests(this.run);
    return this.listed.filter((test) => !filter || matches(filter, test));
  }

  /** By their methods where that is exact, as a row's id comes from its arguments, which can differ in each process. */
  private optionsFor(tests: ListedTest[]): string[] {
    if (tests.length === 0) return ['-method', '(none)'];
    const chosen = new Set(tests);
    const methods = new Set(tests.map(methodOf));
    // The runner ignores the case of a name, and takes a `*` in one for any text.
    const folded = new Set([...methods].map((method) => method.toLowerCase()));
    const hasOthers = this.listed?.some((test) => folded.has(methodOf(test).toLowerCase()) && !chosen.has(test));
    if (hasOthers || [...methods].some((method) => method.includes('*'))) {
      const ids = tests.flatMap(({ ID }) => ID ?? []);
      if (ids.length === tests.length) return ids.flatMap((id) => ['-id', id]);
      this.run.context.say(rowsNotSelectableWarning);
    }
    return [...methods].flatMap((method) => ['-method', method]);
  }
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
