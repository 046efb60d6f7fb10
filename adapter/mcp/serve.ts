import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { ToolServer } from './server';
import { Sessions } from './sessions';
import { breakpointTools } from './tools/breakpoints';
import { consoleTools } from './tools/console';
import { dumpTools } from './tools/dumps';
import { heapTools } from './tools/heap';
import { hotReloadTools } from './tools/hot-reload';
import { lookingTools } from './tools/looking';
import { moduleTools } from './tools/modules';
import { recordTools } from './tools/record';
import { runningTools } from './tools/running';
import { sessionTools } from './tools/sessions';
import { traceTools } from './tools/trace';
import { LineTransport } from './transport';

export interface BridgeOptions {
  showSecrets?: boolean;
  /** In seconds. Clients give up on a call after 60 by default. */
  callLimit: number;
}

const instructions =
  'A .NET debugger. For a failing test or a wrong result, start with debug_record, which shows every call and its values. ' +
  'debug_trace tabulates values at given lines in one call. To stop and look, use debug_launch or ' +
  'debug_launch_test and breakpoints. Each call that lets the program run answers with the next stop: its source, ' +
  'stack, locals and exception. If it hangs, call debug_pause and then debug_tasks. ' +
  'If the user is debugging, debug_status shows that program and debug_attach joins it at its stop. ' +
  '[hidden] stands for a credential, which an expression can still compare or measure. ' +
  'sessionId is needed only while several programs are being debugged.';

const toolGroups = [
  sessionTools,
  breakpointTools,
  runningTools,
  hotReloadTools,
  lookingTools,
  heapTools,
  consoleTools,
  moduleTools,
  traceTools,
  recordTools,
  dumpTools,
];

/** Serves one client on stdin and stdout, until it goes away. `script` is sharpstep.js. */
export async function serveMcp(script: string, options: BridgeOptions): Promise<void> {
  const sessions = new Sessions(script, (entry) => server.log(entry));
  const server = new ToolServer(
    toolGroups.flatMap((group) => group(sessions)),
    instructions,
    { hidesSecrets: !options.showSecrets, limitMs: Math.min(options.callLimit * 1000, 2 ** 31 - 1) },
  );
  const clientGone = new Promise<unknown>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve);
    process.stdin.on('end', resolve).on('error', resolve);
    process.stdout.on('error', resolve);
  });
  // The client's first message tells which revision of the protocol it speaks.
  const connection = serveStdio(({ era }) => server.create(era), {
    transport: new LineTransport(),
    onerror: ({ message }) => console.error(`sharpstep: ${message}`),
  });
  await clientGone;
  await connection.close();
  await sessions.endAll();
  process.stdin.destroy();
}
