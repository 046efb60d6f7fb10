import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { unknownTool } from '../errors/mcp';
import { failure } from './answer';
import { Sessions } from './sessions';
import { breakpointTools } from './tools/breakpoints';
import { consoleTools } from './tools/console';
import { lookingTools } from './tools/looking';
import { moduleTools } from './tools/modules';
import { runningTools } from './tools/running';
import { sessionTools } from './tools/sessions';
import { traceTools } from './tools/trace';
import { LineTransport } from './transport';

const instructions =
  'A .NET debugger. Start with debug_trace to tabulate values at given lines in one call, or with debug_launch or ' +
  'debug_launch_test and breakpoints. Each call that lets the program run answers with the next stop: its source, ' +
  'stack, locals and exception. If it hangs, call debug_pause and then debug_tasks. ' +
  'sessionId is needed only while several programs are being debugged.';

const toolGroups = [sessionTools, breakpointTools, runningTools, lookingTools, consoleTools, moduleTools, traceTools];

/** Serves one client on stdin and stdout, until it goes away. `script` is sharpstep.js. */
export async function serveMcp(script: string): Promise<void> {
  const capabilities = { tools: {}, logging: {} };
  const { server } = new McpServer({ name: 'sharpstep', version }, { capabilities, instructions });
  // A notification fails only once the client has gone.
  const ignore = (): void => undefined;
  const sessions = new Sessions(script, ({ level, message }) => {
    server.sendLoggingMessage({ level, logger: 'symbols', data: message }).catch(ignore);
  });
  const tools = new Map(toolGroups.flatMap((group) => group(sessions)).map((tool) => [tool.listing.name, tool]));

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...tools.values()].map((tool) => tool.listing) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let steps = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++steps, message };
      sendNotification({ method: 'notifications/progress', params: notice }).catch(ignore);
    };
    const tool = tools.get(params.name);
    return (
      tool?.call(params.arguments ?? {}, { signal, progress }) ??
      failure(unknownTool(params.name, [...tools.keys()]).message)
    );
  });

  const clientGone = new Promise<unknown>((resolve) => {
    server.onclose = () => resolve(undefined);
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve);
    process.stdin.on('end', resolve).on('error', resolve);
    process.stdout.on('error', resolve);
  });
  server.onerror = ({ message }) => console.error(`sharpstep: ${message}`);
  await server.connect(new LineTransport());
  await clientGone;
  await server.close();
  await sessions.endAll();
  process.stdin.destroy();
}
