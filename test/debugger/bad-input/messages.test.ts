import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { frame } from '../../../adapter/wire/framing';
import { limits } from '../../../adapter/wire/limits';
import { afterTest, debug, debugOnce, type Program, sharpstepScript } from '../../support';

const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);
const framed = (body: string): string => `Content-Length: ${body.length}\r\n\r\n${body}`;
const ask = (program: Program, command: string, args: unknown): Promise<unknown> =>
  program.client.request(command as 'threads', args as never);
const complaintsOf = (program: Program) => program.events('output').filter(({ category }) => category === 'important');

describe('a malformed DAP message', () => {
  const program = debugOnce('trace/Basket', { breakAt: 'add' });

  const unanswerable: [bytes: string, complaint: RegExp][] = [
    [framed('{"env": secret}'), /not a JSON object/],
    [framed('null'), /not a JSON object/],
    [framed(''), /not a JSON object/],
    [framed('[]'), /neither a request/],
    [frame({ type: 'request', command: 'threads' }), /neither a request/],
    ['Content-Length: -5\r\n\r\n{"a":', /no valid Content-Length/],
  ];
  for (const [bytes, complaint] of unanswerable) {
    it(`${JSON.stringify(bytes)} is refused in the console, and the next is answered`, async () => {
      const before = complaintsOf(program()).length;
      program().client.adapter.stdin.write(bytes);
      assert.equal(await program().valueOf('price'), '3');
      const [{ output }, ...more] = complaintsOf(program()).slice(before);
      assert.match(output, complaint);
      assert.doesNotMatch(output, /secret/);
      assert.deepEqual(more, []);
    });
  }

  const refused: [command: string, args: unknown, reason: RegExp][] = [
    ['constructor', {}, /does not support the request "constructor"/],
    ['threads', 5, /"arguments" must be an object/],
    ['threads', { more: JSON.parse(nested(100)) }, /deeper than 64/],
    ['evaluate', {}, /"expression" must be given/],
    ['evaluate', { expression: 'a'.repeat(limits.typedCharacters + 1) }, /at most 32768 characters/],
    ['evaluate', { expression: `${'('.repeat(10_000)}1${')'.repeat(10_000)}` }, /nested too deeply/],
    ['setBreakpoints', { source: { path: '/a.cs' }, breakpoints: [null] }, /"breakpoints\[0\]" must be an object/],
    ['setBreakpoints', { source: { path: 'file://host/%' } }, /URI of a file/],
    ['variables', { variablesReference: 1, count: -1 }, /"count" must be a whole number that is not negative/],
  ];
  for (const [command, args, reason] of refused) {
    it(`${command} ${JSON.stringify(args).slice(0, 60)} is answered with an error`, () =>
      assert.rejects(ask(program(), command, args), reason));
  }

  it('never meets an error that is not in the catalogue', async () => {
    const { threadId, topFrame } = program();
    const { variablesReference } = (await program().client.request('scopes', { frameId: topFrame.id })).scopes[0];
    const place = { source: topFrame.source, line: topFrame.line, column: 1 };
    const memoryReference = topFrame.instructionPointerReference;
    const trigger = { condition: 'true', hitCondition: '1', logMessage: 'a' };
    const sound = {
      stackTrace: { threadId, startFrame: 0, levels: 1, format: { hex: true } },
      scopes: { frameId: topFrame.id },
      variables: { variablesReference, start: 0, count: 1, filter: 'named' },
      evaluate: { expression: 'price', frameId: topFrame.id, context: 'hover' },
      setVariable: { variablesReference, name: 'price', value: '3' },
      readMemory: { memoryReference: '0x1000', offset: 0, count: 1 },
      disassemble: { memoryReference, offset: 0, instructionOffset: 0, instructionCount: 1 },
      breakpointLocations: { ...place, endLine: place.line },
      gotoTargets: place,
      stepInTargets: { frameId: topFrame.id },
      exceptionInfo: { threadId },
      source: { source: { sourceReference: 1 }, sourceReference: 1 },
      modules: { startModule: 0, moduleCount: 1 },
      setBreakpoints: { source: place.source, breakpoints: [{ line: place.line, column: 1, ...trigger }] },
      setFunctionBreakpoints: { breakpoints: [{ name: 'Add', ...trigger }] },
      setInstructionBreakpoints: { breakpoints: [{ instructionReference: memoryReference, offset: 0 }] },
      setExceptionBreakpoints: { filters: ['all'], filterOptions: [{ filterId: 'all', condition: 'A' }] },
      'sharpstep/symbols': { moduleId: 1 },
      'sharpstep/symbolsOfFile': { path: program().fixture.dll },
    };
    const odd = [
      undefined,
      null,
      true,
      -1,
      0,
      1.5,
      2 ** 32,
      2 ** 53 - 1,
      '',
      '/',
      '\0',
      '\ud800',
      [],
      [[1]],
      { toString: 1 },
    ];
    /** Each way to put one odd value in one place. */
    const spoilt = (value: unknown): unknown[] => {
      const entries = typeof value === 'object' ? Object.entries(value ?? {}) : [];
      const copy = () => structuredClone(value) as object;
      return [
        ...odd,
        ...entries.flatMap(([key, inner]) => spoilt(inner).map((it) => Object.assign(copy(), { [key]: it }))),
      ];
    };
    const bugs: string[] = [];
    for (const [command, args] of Object.entries(sound)) {
      for (const each of spoilt(args)) {
        const { message = '' } = await ask(program(), command, each).then(
          () => ({}),
          (error) => error,
        );
        if (/of its own|debug adapter/.test(message))
          bugs.push(`${command} ${JSON.stringify(each)}: ${message.slice(0, 200)}`);
      }
    }
    assert.deepEqual(bugs, []);
    assert.equal(await program().valueOf('1 + 1'), '2');
  });
});

describe('a DAP message past the limit of size', () => {
  for (const start of [`Content-Length: ${limits.messageBytes + 1}\r\n\r\n`, 'x'.repeat(70_000)]) {
    it(`ends the session as soon as it starts with ${start.slice(0, 14)}`, async () => {
      const program = await debug('trace/Basket', { breakAt: 'add' });
      program.client.adapter.stdin.write(start);
      await program.client.closed;
      assert.match(complaintsOf(program)[0].output, /larger than 16 MiB/);
      assert.equal(program.events('terminated').length, 1);
    });
  }
});

describe('a malformed MCP message', () => {
  it('gets an error, with its id where it has one, and the next is answered', async () => {
    const bridge = spawn(process.execPath, [sharpstepScript, 'mcp'], { stdio: ['pipe', 'pipe', 'inherit'] });
    const exited = once(bridge, 'exit');
    afterTest(() => bridge.stdin.end() && exited);
    const answers = createInterface(bridge.stdout)[Symbol.asyncIterator]();
    const answerTo = async (text: string) => {
      bridge.stdin.write(text);
      const { id, error, result } = JSON.parse((await answers.next()).value);
      return [id, error?.code ?? result];
    };
    const ping = (params: string) => `{"jsonrpc":"2.0","id":7,"method":"ping","params":${params}}\r\n`;

    assert.deepEqual(await answerTo('\n{"jsonrpc":\n'), [null, -32700]);
    assert.deepEqual(await answerTo('null\n'), [null, -32600]);
    assert.deepEqual(await answerTo(ping('5')), [7, -32600]);
    assert.deepEqual(await answerTo(ping(`{"a":${nested(100_000)}}`)), [7, -32600]);
    assert.deepEqual(await answerTo('x'.repeat(limits.messageBytes + 1)), [null, -32600]);
    assert.deepEqual(await answerTo(`the rest of it\n${ping('{}')}`), [7, {}]);
  });
});
