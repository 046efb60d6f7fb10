/** Microsoft.Testing.Platform, where the test project is its own host. */
import path from 'node:path';
import { optionsLeftOutWarning, testListingFailed } from '../../errors/test-runs';
import { runTool } from '../tool';
import type { Choice } from './choice';
import { allOf, parseFilter, type FilterableTest, type TestFilter } from './filter';
import { byFullNames, byMethods, noSelectLimit, type NUnitChoice } from './nunit';
import { PlatformOptions } from './platform-options';
import { awaitServer, type Selection, type TestNode } from './platform-server';
import { RunSettings } from './run-settings';
import type { RunnerTest } from './test-case';
import type { RunnerResult, TestReport } from './test-report';
import { invokeTests, launchArguments, startHost, temporaryFile, testFolder } from './test-run';
import type { Runner, RunningTests, TestRun } from './test-run';

const exitCodes = { success: 0, testFailed: 2, noTestRan: 8, tooFewTests: 9 };

/** With one of these the platform may run the tests in a child process, which it watches and the debugger does not. */
const watchingOptions =
  /^(coverage|coverlet|crashdump|crash-report|crash-sequence|hangdump|report-trx|retry-failed-tests)(-|$)/;

const outcomes: Record<string, RunnerResult['outcome']> = {
  passed: 'passed',
  skipped: 'skipped',
  failed: 'failed',
  error: 'failed',
  'timed-out': 'failed',
  canceled: 'failed',
  cancelled: 'failed',
};

export class TestingPlatform implements Runner {
  private readonly run: TestRun;
  private readonly options: PlatformOptions;
  private readonly leftOut: string[];
  /** That of the framework's `--filter`, of which the platform takes one at most. */
  private readonly filter: TestFilter | undefined;
  private readonly allowed: Selection;
  /** Those of `--settings`. */
  private readonly ownSettings: RunSettings | undefined;
  /** NUnit's, by id. */
  private fullNames = new Map<string, string>();

  /** `hasFilterOption` says that the framework takes VSTest's syntax itself. */
  constructor(
    request: TestRun,
    projectArguments: string[],
    private readonly hasFilterOption: boolean,
  ) {
    const options = (this.options = new PlatformOptions(testFolder(request)));
    options.add(...projectArguments);
    this.leftOut = options.drop(watchingOptions);
    options.add(...launchArguments(request));
    const [file] = options.valuesOf('settings');
    this.ownSettings = file ? RunSettings.read(path.resolve(testFolder(request), file), '--settings') : undefined;
    this.run = { ...request, settings: this.ownSettings ?? request.settings };
    if (request.isNUnit || Object.keys(this.ownSettings?.env ?? {}).length > 0) options.take('settings');
    this.filter = hasFilterOption ? allOf(...options.take('filter').map(parseFilter), request.filter) : undefined;
    this.allowed = takeSelection(options);
  }

  get listed(): [string, string][] {
    return [...this.fullNames];
  }

  set listed(fullNames: [string, string][]) {
    this.fullNames = new Map(fullNames);
  }

  async list(): Promise<RunnerTest[]> {
    const { run, hasFilterOption } = this;
    const server = await awaitServer(run, this.argumentsWith(this.filter));
    let printed = '';
    const ended = runTool(run.context.launchers, invokeTests(run, server.args), (_, text) => (printed += text));
    const tests: RunnerTest[] = [];
    const answered = server.ask(ended, { method: 'testing/discoverTests', selection: this.allowed }, (node) => {
      if (hasFilterOption || !run.filter || run.filter.matches(filterable(node))) tests.push(this.testOf(node));
    });
    const [completed] = await Promise.all([answered, ended]);
    if (!completed) throw testListingFailed(printed + run.report.printed);
    return tests;
  }

  async start(choice: Choice | undefined): Promise<RunningTests> {
    const { run, options } = this;
    const { report, context } = run;
    if (this.leftOut.length > 0) context.say(optionsLeftOutWarning(this.leftOut));
    // NUnit's adapter finds no test by its id here.
    const allowed = choice && allOf(run.settings?.filter, this.filter);
    const byFilter = choice && run.isNUnit ? (byMethods(choice, allowed) ?? byFullNames(choice, allowed)) : undefined;
    const tests = run.filter && !this.hasFilterOption && !choice ? await this.list() : !byFilter && choice?.tests;
    const selection = tests
      ? { tests: tests.map(({ id, name }) => ({ uid: id, 'display-name': name })) }
      : this.allowed;

    // Ids take the place of a filter, and newer versions refuse the two together.
    const server = await awaitServer(
      run,
      this.argumentsWith(choice ? byFilter?.filter : this.filter, byFilter?.settings),
    );
    const host = await startHost(run, invokeTests(run, server.args));
    // An empty list of tests would mean all of them.
    const runTests = selection.tests?.length === 0 ? undefined : { method: 'testing/runTests', selection };
    let recorded = Promise.resolve();
    const answered = server.ask(host.ended, runTests, (node) => {
      const outcome = outcomes[node['execution-state'] ?? ''];
      if (!outcome) return;
      const result = { ...this.testOf(node), ...verdictOf(node, outcome) };
      recorded = recorded.then(async () => {
        // The report must know whether the host has printed the same.
        if (result.output) await host.flush();
        if (node['retry.is-superseded']) report.noteAttempt(result);
        else report.record(result);
      });
    });

    const finished = Promise.all([host.ended, answered]).then(async ([ending, completed]) => {
      await recorded;
      if (ending.exitCode !== 0) return { ending, completed };
      return { ending: { exitCode: completed ? exitCodeOf(report, options) : exitCodes.testFailed }, completed };
    });
    return { host, finished };
  }

  /**
   * To set the variables of `--settings`, the platform would start a child. So the host gets them from the start.
   * NUnit's adapter 5 tells a test's class only in its display name, and only if a setting asks for that.
   */
  private argumentsWith(filter: TestFilter | undefined, ofNUnit?: NUnitChoice['settings']): string[] {
    const { run, options, ownSettings } = this;
    const forNUnit = { ...noSelectLimit, DisplayName: 'FullName', ...ofNUnit };
    const settings = run.isNUnit
      ? (ownSettings ?? RunSettings.empty(testFolder(run))).withNUnit(forNUnit)
      : ownSettings;
    const isReplaced = settings && options.valuesOf('settings').length === 0;
    return [
      ...options.args,
      ...(isReplaced ? ['--settings', temporaryFile(run, 'tests.runsettings', settings.forPlatform())] : []),
      ...(filter ? ['--filter', filter.text] : []),
    ];
  }

  private testOf(node: TestNode): RunnerTest {
    const [className, method, shown] = [node['location.type'], methodOf(node), node['display-name']];
    const { 'location.file': file, 'location.line-start': line } = node;
    const test = { id: node.uid, name: shown, location: file && line ? { path: file, line } : undefined };
    if (this.run.isNUnit) {
      const fullyQualifiedName = this.fullNames.get(node.uid) ?? shown;
      this.fullNames.set(node.uid, fullyQualifiedName);
      return { ...test, fullyQualifiedName, isNameFull: true };
    }
    const fullName = className && method && `${className}.${method}`;
    return { ...test, fullyQualifiedName: node['vstest.TestCase.FullyQualifiedName'] ?? fullName };
  }
}

/** A server chooses tests by its request alone, and ignores these options of its command line. */
function takeSelection(options: PlatformOptions): Selection {
  const uids = options.take('filter-uid');
  if (uids.length > 0) return { tests: uids.map((uid) => ({ uid, 'display-name': uid })) };
  return { filter: options.take('treenode-filter')[0] };
}

/** A server exits with 0 whatever its tests did. These are the codes that the platform gives on the command line. */
function exitCodeOf({ counts: { passed, failed } }: TestReport, options: PlatformOptions): number {
  const [minimum] = options.valuesOf('minimum-expected-tests');
  const ifTooFew = minimum ? exitCodes.tooFewTests : exitCodes.noTestRan;
  const unlessFailed = passed < Number(minimum ?? 1) ? ifTooFew : exitCodes.success;
  const code = failed > 0 ? exitCodes.testFailed : unlessFailed;
  const ignored = options.valuesOf('ignore-exit-code').flatMap((list) => list.split(';').map(Number));
  return ignored.includes(code) ? exitCodes.success : code;
}

function filterable(node: TestNode): FilterableTest {
  const traits = (node.traits ?? []).flatMap((trait) => Object.entries(trait));
  return {
    className: node['location.type'] ?? '',
    method: methodOf(node) ?? node['display-name'],
    displayName: node['display-name'],
    // The platform has no categories: it sends each as a trait without a value.
    traits: traits.map(([name, value]) => (value ? [name, value] : ['Category', name])),
  };
}

const methodOf = (node: TestNode): string | undefined => node['location.method']?.replace(/\(.*/, '');

function verdictOf(node: TestNode, outcome: RunnerResult['outcome']): Omit<RunnerResult, keyof RunnerTest> {
  return {
    outcome,
    durationMs: node['time.duration-ms'] ?? 0,
    message: node['error.message'] || undefined,
    stackTrace: node['error.stacktrace'] || undefined,
    output: (node.standardOutput ?? '') + (node.standardError ?? '') || undefined,
  };
}
