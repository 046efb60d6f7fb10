/** Microsoft.Testing.Platform, where the test project is its own host. Its server mode reports each result by JSON-RPC. */
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { createMessageConnection, ErrorCodes, ResponseError } from 'vscode-jsonrpc/node';
import { version } from '../../../package.json';
import { testListingFailed } from '../../errors/test-runs';
import { runTool } from '../tool';
import type { FilterableTest, TestFilter } from './filter';
import { listenForRunner, loopback } from './loopback';
import type { TestResult } from './test-report';
import { invokeTests, startHost, type RunningTests, type TestRun } from './test-run';

interface TestNode {
  uid: string;
  'display-name': string;
  'node-type': 'action' | 'group';
  'execution-state'?: string;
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

const exitCodes = { success: 0, testFailed: 2, noTestRan: 8 };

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
export async function testingPlatform(run: TestRun, hasFilterOption: boolean): Promise<RunningTests> {
  const { filter, report } = run;
  const chosen = filter && !hasFilterOption ? await chooseTests(run, filter) : undefined;
  const server = await awaitServer(run, filter && hasFilterOption ? ['--filter', filter.text] : []);
  const host = await startHost(run, invokeTests(run, server.args));

  const tests = chosen?.map((node) => ({ uid: node.uid, 'display-name': node['display-name'] }));
  // An empty list of tests would mean all of them.
  const request = tests?.length === 0 ? undefined : { method: 'testing/runTests', tests };
  const answered = server.ask(host.ended, request, (node) => {
    const outcome = outcomes[node['execution-state'] ?? ''];
    if (outcome) report.record(resultOf(node, outcome));
  });

  const finished = Promise.all([host.ended, answered]).then(([ending, completed]) => {
    if (ending.exitCode !== 0) return { ending, completed };
    // A server exits with 0 whatever its tests did. These are the codes that the platform gives on the command line.
    const { passed, failed } = report.counts;
    const unlessFailed = passed > 0 ? exitCodes.success : exitCodes.noTestRan;
    return { ending: { exitCode: failed > 0 || !completed ? exitCodes.testFailed : unlessFailed }, completed };
  });
  return { host, finished };
}

/** Lists the tests in a process of its own, as a server is good for one request. */
async function chooseTests(run: TestRun, filter: TestFilter): Promise<TestNode[]> {
  const server = await awaitServer(run, []);
  let printed = '';
  const ended = runTool(run.context.launchers, invokeTests(run, server.args), (_, text) => (printed += text));
  const chosen: TestNode[] = [];
  const answered = server.ask(ended, { method: 'testing/discoverTests' }, (node) => {
    if (filter.matches(filterable(node))) chosen.push(node);
  });
  const [completed] = await Promise.all([answered, ended]);
  if (!completed) throw testListingFailed(printed);
  return chosen;
}

interface Request {
  method: string;
  tests?: object[];
}

interface Server {
  /** The arguments that make the test program this server. */
  args: string[];
  /** Sends the request and then has the server exit. False if it fails or the process ends first. */
  ask(ended: Promise<unknown>, request: Request | undefined, onTest: (node: TestNode) => void): Promise<boolean>;
}

async function awaitServer({ surroundings, report }: TestRun, options: string[]): Promise<Server> {
  const { port, connection } = await listenForRunner();
  return {
    args: ['--server', '--client-host', loopback, '--client-port', port, ...options, ...surroundings.args],
    async ask(ended, request, onTest) {
      try {
        const socket = await Promise.race([connection, ended.then(() => undefined)]);
        if (socket) await converse(socket, request, onTest);
        return socket !== undefined;
      } catch (error) {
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
    await rpc.sendRequest('initialize', {
      processId: process.pid,
      clientInfo: { name: 'sharpstep', version },
      capabilities: { testing: { debuggerProvider: false } },
    });
    if (request) await rpc.sendRequest(request.method, { runId: randomUUID(), tests: request.tests });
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
  const { 'location.file': path, 'location.line-start': line } = node;
  return {
    name: node['display-name'],
    fullyQualifiedName: node['vstest.TestCase.FullyQualifiedName'] ?? (className && method && `${className}.${method}`),
    location: path && line ? { path, line } : undefined,
    outcome,
    durationMs: node['time.duration-ms'] ?? 0,
    message: node['error.message'] || undefined,
    stackTrace: node['error.stacktrace'] || undefined,
    output: (node.standardOutput ?? '') + (node.standardError ?? '') || undefined,
  };
}
