/** The server mode of Microsoft.Testing.Platform, which reports each test by JSON-RPC. A server is good for one request. */
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { createMessageConnection, ErrorCodes, ResponseError } from 'vscode-jsonrpc/node';
import { version } from '../../../package.json';
import { Failure } from '../../errors/failure';
import { testsInChildProcess } from '../../errors/test-runs';
import { listenForRunner, loopback } from './loopback';
import type { TestRun } from './test-run';

export interface TestNode {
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

/** Tests by their ids, or else by a tree node filter, or else all. */
export interface Selection {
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

export async function awaitServer({ context, report }: TestRun, args: string[]): Promise<Server> {
  const { port, connection } = await listenForRunner();
  return {
    args: ['--server', '--client-host', loopback, '--client-port', port, ...args],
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
