import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import assert from 'node:assert/strict';
import { afterTest, compile } from '../../support';
import { at } from '../../support/agent';
import { sharpstepScript } from '../../support/paths';
import { assertAllEnd, descendantsOf } from '../../support/processes';
import { adapterEnvironment } from '../../support/session';

// The other tests use the client of the SDK's first version, which speaks the revisions of 2025.
describe('the revision of MCP of 2026-07-28', () => {
  it('is served, with the same tools', async () => {
    const invoice = await compile('mcp/Invoice');
    const env = adapterEnvironment() as Record<string, string>;
    const transport = new StdioClientTransport({ command: process.execPath, args: [sharpstepScript, 'mcp'], env });
    const client = new Client({ name: 'tests', version: '1' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    await client.connect(transport);
    afterTest(async () => {
      const processes = descendantsOf(Number(transport.pid));
      await client.close();
      await assertAllEnd(processes);
    });
    assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28');
    assert.match(client.getInstructions() ?? '', /^A \.NET debugger/);
    assert.ok((await client.listTools()).tools.some(({ name }) => name === 'debug_launch'));

    const launch = { program: invoice.dll, breakpoints: [at(invoice, 'print')] };
    const { structuredContent } = await client.callTool({ name: 'debug_launch', arguments: launch });
    assert.equal((structuredContent as { location: { line: number } }).location.line, invoice.marker('print').line);
  });
});
