/** Microsoft.Testing.Platform, where the test project is its own host. Its server mode reports each result by JSON-RPC. */
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import path from 'node:path';
import { createMessageConnection, ErrorCodes, ResponseError } from 'vscode-jsonrpc/node';
import { version } from '../../../package.json';
import { Failure } from '../../errors/failure';
import { optionsLeftOutWarning, testListingFailed, testsInChildProcess } from '../../errors/test-runs';
import { runTool } from '../tool';
import { allOf, parseFilter, type FilterableTest, type TestFilter } from './filter';
import { listenForRunner, loopback } from './loopback';
import { PlatformOptions } from './platform-options';
import { RunSettings } from './run-settings';
import type { TestReport, TestResult } from './test-report';
import {
  invokeTests,
  launchArguments,
  startHost,
  temporaryFile,
  testFolder,
  type RunningTests,
  type TestRun,
} from './test-run';

interface TestNode {
  uid: string;
  'display-name': string;
  'node-type': 'action' | 'group';
  'execution-state'?: string;
  /** A later attempt at the same test follows. */
  'retry.is-superseded'?: boolean;
  'location.file'?: string;
  'location.line-start'?: number;
  'location.type'?: string;
  'location.method'?: string;
  'vstest.TestCase.FullyQualifiedName'?: string;
  'time.duration-ms'?: number;
  'error.message'?: string;
  'error.stacktrace'?: string;
  standardOutput?: string;
  standardError?: string;
  traits?: Record<string, string>[];
}

const exitCodes = { success: 0, testFailed: 2, noTestRan: 8, tooFewTests: 9 };

/** With one of these the platform may run the tests in a child process, which it watches and the debugger does not. */
const watchingOptions =
  /^(coverage|coverlet|crashdump|crash-report|crash-sequence|hangdump|report-trx|retry-failed-tests)(-|$)/;

const outcomes: Record<string, TestResult['outcome']> = {
  passed: 'passed',
  skipped: 'skipped',
  failed: 'failed',
  error: 'failed',
  'timed-out': 'failed',
  canceled: 'failed',
  cancelled: 'failed',
};

/** `hasFilterOption` says that the framework takes VSTest's syntax itself. */
export async function testingPlatform(
  request: TestRun,
  projectArguments: string[],
  hasFilterOption: boolean,
): Promise<RunningTests> {
  const { filter, report, context } = request;
  const options = new PlatformOptions(testFolder(request));
  options.add(...projectArguments);
  const leftOut = options.drop(watchingOptions);
  options.add(...launchArguments(request));
  if (leftOut.length > 0) context.say(optionsLeftOutWarning(leftOut));
  const run = withSettingsOf(options, request);

  // The platform takes one filter at most.
  const whole = hasFilterOption && allOf(...options.take('filter').map(parseFilter), filter);
  if (whole) options.add('--filter', whole.text);
  const allowed = takeSelection(options);
  const selection = filter && !hasFilterOption ? await chooseTests(run, options, allowed, filter) : allowed;

  const server = await awaitServer(run, options);
  const host = await startHost(run, invokeTests(run, server.args));
  // An empty list of tests would mean all of them.
  const runTests = selection.tests?.length === 0 ? undefined : { method: 'testing/runTests', selection };
  const answered = server.ask(host.ended, runTests, (node) => {
    const outcome = outcomes[node['execution-state'] ?? ''];
    if (!outcome) return;
    if (node['retry.is-superseded']) report.noteAttempt(resultOf(node, outcome));
    else report.record(resultOf(node, outcome));
  });

  const finished = Promise.all([host.ended, answered]).then(([ending, completed]) => {
    if (ending.exitCode !== 0) return { ending, completed };
    return { ending: { exitCode: completed ? exitCodeOf(report, options) : exitCodes.testFailed }, completed };
  });
  return { host, finished };
}

/** To set the variables of `--settings`, the platform would start a child. So the host gets them from the start. */
function withSettingsOf(options: PlatformOptions, run: TestRun): TestRun {
  const [file] = options.valuesOf('settings');
  if (!file) return run;
  const settings = RunSettings.read(path.resolve(testFolder(run), file), '--settings');
  if (Object.keys(settings.env).length > 0) {
    options.take('settings');
    options.add('--settings', temporaryFile(run, 'tests.runsettings', settings.withoutVariables()));
  }
  return { ...run, settings };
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

/** Lists the allowed tests in a process of its own, as a server is good for one request. */
async function chooseTests(
  run: TestRun,
  options: PlatformOptions,
  allowed: Selection,
  filter: TestFilter,
): Promise<Selection> {
  const server = await awaitServer(run, options);
  let printed = '';
  const ended = runTool(run.context.launchers, invokeTests(run, server.args), (_, text) => (printed += text));
  const tests: Selection['tests'] = [];
  const answered = server.ask(ended, { method: 'testing/discoverTests', selection: allowed }, (node) => {
    if (filter.matches(filterable(node))) tests.push({ uid: node.uid, 'display-name': node['display-name'] });
  });
  const [completed] = await Promise.all([answered, ended]);
  if (!completed) throw testListingFailed(printed);
  return { tests };
}

/** Tests by their ids, or else by a tree node filter, or else all. */
interface Selection {
  tests?: Pick<TestNode, 'uid' | 'display-name'>[];
  filter?: string;
}

interface Greeting {
  /** The flag marks a process that runs no test, and has a child connect too. */
  capabilities?: { testing?: { multipleConnectionProvider?: boolean } };
}

interface Request {
  method: string;
  selection: Selection;
}

interface Server {
  /** The arguments that make the test program this server. */
  args: string[];
  /** Sends the request and then has the server exit. False if it fails or the process ends first. */
  ask(ended: Promise<unknown>, request: Request | undefined, onTest: (node: TestNode) => void): Promise<boolean>;
}

async function awaitServer({ context, report }: TestRun, options: PlatformOptions): Promise<Server> {
  const { port, connection } = await listenForRunner();
  return {
    args: ['--server', '--client-host', loopback, '--client-port', port, ...options.args],
    async ask(ended, request, onTest) {
      try {
        const socket = await Promise.race([connection, ended.then(() => undefined)]);
        if (socket) await converse(socket, request, onTest);
        return socket !== undefined;
      } catch (error) {
        if (error instanceof Failure) {
          context.say(error.message);
          await context.launchers.killAll();
        }
        if (error instanceof ResponseError && error.code !== ErrorCodes.PendingResponseRejected) {
          report.print('stderr', `${error.message}\n`);
        }
        return false;
      }
    },
  };
}

async function converse(socket: Socket, request: Request | undefined, onTest: (node: TestNode) => void): Promise<void> {
  const rpc = createMessageConnection(socket, socket);
  rpc.onClose(() => rpc.dispose());
  rpc.onNotification('testing/testUpdates/tests', ({ changes }: { changes: { node: TestNode }[] | null }) => {
    for (const { node } of changes ?? []) if (node['node-type'] === 'action') onTest(node);
  });
  rpc.listen();
  try {
    const { capabilities } = await rpc.sendRequest<Greeting>('initialize', {
      processId: process.pid,
      clientInfo: { name: 'sharpstep', version },
      capabilities: { testing: { debuggerProvider: false } },
    });
    if (capabilities?.testing?.multipleConnectionProvider) throw testsInChildProcess();
    if (request) await rpc.sendRequest(request.method, { runId: randomUUID(), ...request.selection });
  } finally {
    if (socket.writable) await rpc.sendNotification('exit', {});
  }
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

function resultOf(node: TestNode, outcome: TestResult['outcome']): TestResult {
  const [className, method] = [node['location.type'], methodOf(node)];
  const { 'location.file': file, 'location.line-start': line } = node;
  return {
    name: node['display-name'],
    fullyQualifiedName: node['vstest.TestCase.FullyQualifiedName'] ?? (className && method && `${className}.${method}`),
    location: file && line ? { path: file, line } : undefined,
    outcome,
    durationMs: node['time.duration-ms'] ?? 0,
    message: node['error.message'] || undefined,
    stackTrace: node['error.stacktrace'] || undefined,
    output: (node.standardOutput ?? '') + (node.standardError ?? '') || undefined,
  };
}
