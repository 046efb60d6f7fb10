import {
  type CallToolRequest,
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type Implementation,
  McpServer,
  type ProtocolEra,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { version } from '../../package.json';
import type { Events } from '../client/protocol';
import { unknownTool } from '../errors/mcp';
import { failure } from './answer';
import type { Call, Tool } from './tool';

// A notification fails only once the client has gone.
const ignore = (): void => undefined;

/** Serves the tools in every revision of MCP that the SDK knows. */
export class ToolServer {
  private readonly calls = new Set<ServerContext>();
  /** Before the revision of 2026-07-28, a server could speak outside a request. */
  private legacy: McpServer['server'] | undefined;

  constructor(
    private readonly tools: Tool[],
    private readonly instructions: string,
    private readonly terms: Pick<Call, 'hidesSecrets' | 'limitMs'>,
  ) {}

  create(era: ProtocolEra): McpServer {
    const options = { capabilities: { logging: {} }, instructions: this.instructions };
    const created = new McpServer({ name: 'sharpstep', version }, options);
    const { server } = created;
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', () => ({ tools: this.tools.map(({ listing }) => listing) }));
    server.setRequestHandler('tools/call', (request, context) => this.call(request, context));
    this.legacy = era === 'legacy' ? server : undefined;
    return created;
  }

  log({ level, message }: Events['sharpstep/log']): void {
    const [call] = this.calls;
    const sent = this.legacy?.sendLoggingMessage({ level, logger: 'symbols', data: message });
    (sent ?? call?.mcpReq.log(level, message, 'symbols'))?.catch(ignore);
  }

  private async call({ params }: CallToolRequest, context: ServerContext): Promise<CallToolResult> {
    const names = this.tools.map(({ listing }) => listing.name);
    const tool = this.tools[names.indexOf(params.name)];
    if (!tool) return failure(unknownTool(params.name, names).message);

    const { signal, notify, _meta: meta, envelope } = context.mcpReq;
    const progressToken = meta?.progressToken;
    let steps = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined || !this.calls.has(context)) return;
      notify({ method: 'notifications/progress', params: { progressToken, progress: ++steps, message } }).catch(ignore);
    };
    const inRequest = (envelope as Record<string, Implementation | undefined> | undefined)?.[CLIENT_INFO_META_KEY];
    const clientName = (inRequest ?? this.legacy?.getClientVersion())?.name;
    this.calls.add(context);
    return tool
      .call(params.arguments ?? {}, { ...this.terms, signal, progress, clientName, began: Date.now() })
      .finally(() => this.calls.delete(context));
  }
}
