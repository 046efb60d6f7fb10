import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import assert from 'node:assert/strict';
import { afterTest } from './cleanup';
import type { Fixture } from './fixtures';
import { sharpstepScript } from './paths';
import { withUnixLines } from './platforms';
import { assertAllEnd, descendantsOf, patienceMs } from './processes';
import { adapterEnvironment } from './session';

/** The arguments that name a marker's line. */
export function at(fixture: Fixture, marker: string): { sourceFile: string; line: number } {
  const { path, line } = fixture.marker(marker);
  return { sourceFile: path, line };
}

/** The MCP SDK's own client, on a `sharpstep mcp` that is ended with the test. It checks the size of every answer. */
export class Agent {
  readonly client = new Client({ name: 'sharpstep-tests', version: '1' });

  private constructor(private readonly transport: StdioClientTransport) {}

  static async connect({ cwd, flags = [] }: { cwd?: string; flags?: string[] } = {}): Promise<Agent> {
    const env = adapterEnvironment({ no_proxy: '*' }) as Record<string, string>;
    const args = [sharpstepScript, 'mcp', '--call-limit', '600', ...flags];
    const agent = new Agent(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
    await agent.client.connect(agent.transport);
    afterTest(() => agent.leave());
    // From here on the client checks each answer against its tool's schema.
    await agent.client.listTools();
    return agent;
  }

  get processes() {
    return this.transport.pid === null ? [] : descendantsOf(this.transport.pid);
  }

  async call(name: string, args: object = {}, options?: RequestOptions) {
    const { isError, text, structuredContent } = await this.send(name, args, options);
    assert.ok(!isError, `${name} failed: ${text}`);
    const answer = JSON.parse(text);
    assert.deepEqual(structuredContent, answer);
    return typeof answer.output === 'string' ? { ...answer, output: withUnixLines(answer.output) } : answer;
  }

  /** The text of a tool error, which must say what to call next. */
  async refusal(name: string, args: object = {}): Promise<string> {
    const { isError, text } = await this.send(name, args);
    assert.ok(isError, `${name} succeeded: ${text}`);
    assert.match(text, /call (again|debug_|one of)|Use one of/i);
    return text;
  }

  /** Closes the connection, and fails if anything that the bridge started is left. */
  async leave(): Promise<void> {
    const { processes } = this;
    await this.client.close();
    await assertAllEnd(processes);
  }

  private async send(name: string, args: object, options?: RequestOptions) {
    const request = { name, arguments: { ...args } };
    const result = await this.client.callTool(request, undefined, { timeout: 3 * patienceMs, ...options });
    assert.ok(JSON.stringify(result).length <= 20_000, `${name} answered with ${JSON.stringify(result).length}`);
    const [{ text }] = result.content as { text: string }[];
    return { isError: result.isError, structuredContent: result.structuredContent, text };
  }
}
