import assert from 'node:assert/strict';
import path from 'node:path';
import { platform } from '../../../adapter/platform';
import { compile, eventually, type Fixture } from '../../support';
import { Agent, at } from '../../support/agent';
import { folderWith } from '../../support/launching';

let invoice: Fixture;
let parrot: Fixture;
let agent: Agent;

const launch = (fixture: Fixture, marker?: string, others: object = {}) =>
  agent.call('debug_launch', { program: fixture.dll, breakpoints: marker ? [at(fixture, marker)] : [], ...others });
const changedIn = ({ locals }: { locals: { name: string; changed?: boolean }[] }) =>
  locals.filter(({ changed }) => changed).map(({ name }) => name);

describe('the MCP tools', () => {
  before(async () => ([invoice, parrot] = await Promise.all([compile('mcp/Invoice'), compile('mcp/Parrot')])));
  beforeEach(async () => (agent = await Agent.connect()));

  it('are listed briefly, and only those that change nothing are called read-only', async () => {
    const { tools } = await agent.client.listTools();
    // Schemas come to more than 4 characters a token, so this keeps the list under 6,000 tokens.
    assert.ok(JSON.stringify(tools).length < 24_000, String(JSON.stringify(tools).length));
    assert.deepEqual(
      tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name),
      [
        'debug_processes',
        'debug_status',
        'debug_stacktrace',
        'debug_variables',
        'debug_tasks',
        'debug_heap',
        'debug_output',
        'modules_list',
      ],
    );
  });

  it('refuse bad calls, and say what to call next', async () => {
    const program = invoice.dll;
    const cases: [string, object, RegExp][] = [
      ['debug_continue', {}, /No program.*debug_launch/],
      ['debug_run', {}, /no tool debug_run/],
      ['debug_launch', {}, /either program or projectPath/],
      ['debug_launch', { program, stopOnEntry: true }, /"stopOnEntry".*stopAtEntry/],
      ['debug_launch', { program, breakpoints: [{ sourceFile: 'A.cs', line: '3' }] }, /breakpoints.0.line: .*number/],
      ['debug_launch', { program, breakpoints: [{ sourceFile: '/no/A.cs', line: 3 }] }, /no A.cs under \/no/],
      ['debug_launch', { program: '/no/such.dll' }, /does not exist/],
      ['debug_launch', { program: platform.launcher.trivialCommand[0] }, /\.NET/],
      ['debug_set_breakpoint', { line: 3 }, /sourceFile and line or functionName/],
      ['debug_remove_breakpoint', { id: 99 }, /no breakpoint 99/],
      ['debug_attach', { processId: process.pid }, /not a \.NET.*debug_processes/s],
      ['debug_variables', { sessionId: 7 }, /no session 7/],
    ];
    for (const [name, args, expected] of cases) assert.match(await agent.refusal(name, args), expected);
    assert.deepEqual(await agent.call('debug_status'), { sessions: [], breakpoints: [] });
  });

  it('step, and mark the locals that changed', async () => {
    const first = await launch(invoice, 'price');
    assert.deepEqual(changedIn(first), []);
    assert.match(
      first.locals.find(({ name = '' }) => name === 'lines').value,
      /^Count = 3 \{ Line \{ Product = "kettle"/,
    );
    assert.deepEqual(changedIn(await agent.call('debug_step_over')), ['Pricing.Of returned', 'cents']);
    assert.deepEqual(changedIn(await agent.call('debug_step_over')), ['total']);
    await agent.call('debug_continue');
    assert.equal((await agent.call('debug_step_into')).location.line, invoice.marker('of').line);
    assert.equal((await agent.call('debug_step_out')).location.line, invoice.marker('price').line);

    await agent.call('debug_remove_breakpoint', at(invoice, 'price'));
    const end = await agent.call('debug_continue');
    assert.deepEqual([end.state, end.exitCode], ['exited', 3]);
    assert.match(await agent.refusal('debug_step_over'), /exited with code 3/);
    assert.match((await agent.call('debug_output', { offset: 0 })).output, /^total 6090\n/);
  });

  it('say whether each breakpoint bound, and if not why', async () => {
    await launch(invoice, undefined, { stopAtEntry: true });
    const { line } = invoice.marker('add');
    const logpoint = await agent.call('debug_set_breakpoint', {
      sourceFile: 'mcp/Invoice.cs',
      line,
      logMessage: '> {cents}',
    });
    assert.deepEqual([logpoint.verified, logpoint.sourceFile], [true, invoice.marker('add').path]);
    const missing = await agent.call('debug_set_breakpoint', { sourceFile: 'Invoyce.cs', line });
    assert.equal(missing.verified, false);
    assert.match(missing.message, /Invoyce.cs/);
    await agent.call('debug_set_breakpoint', {
      functionName: 'Pricing.Of',
      condition: 'line.Quantity > 1',
      hitCondition: 2,
    });

    const stop = await agent.call('debug_continue');
    assert.match(stop.locals[0].value, /"spoon"/);
    assert.equal(stop.output, '> 3490\n> 2600\n');
    assert.deepEqual(
      (await agent.call('debug_continue')).breakpoints.map(({ id = 0 }) => id),
      [missing.id],
    );
  });

  it('find a file by its name from any folder, and refuse a name that two files have', async () => {
    const places = await compile('breakpoints/Places');
    const { line } = places.marker('south');
    assert.match(
      await agent.refusal('debug_launch', { program: places.dll, breakpoints: [{ sourceFile: 'Util.cs', line }] }),
      /North.*South/s,
    );

    agent = await Agent.connect({ cwd: path.dirname(places.dll) });
    const breakpoints = ['Util.cs', 'South/Util.cs'].map((sourceFile) => ({ sourceFile, line }));
    const stop = await agent.call('debug_launch', { program: places.dll, breakpoints });
    assert.equal(stop.location.file, places.marker('south').path);
    assert.match(stop.breakpoints[0].message, /North.*South/s);
  });

  it('names its own parameter when a folder has several projects', async () => {
    const program = '<Project Sdk="Microsoft.NET.Sdk.Web" />';
    const projectPath = folderWith({ 'One/One.csproj': program, 'Two/Two.csproj': program });
    const agent = await Agent.connect();
    assert.match(await agent.refusal('debug_launch', { projectPath }), /Set projectPath to one of them.*One.*Two/s);
  });

  it('carry nothing from one launch to the next but breakpoints that were set ahead', async () => {
    const ahead = await agent.call('debug_set_breakpoint', {
      sourceFile: 'Invoice.cs',
      line: invoice.marker('print').line,
    });
    await agent.call('debug_set_exception_breakpoints', { filters: ['all'], condition: 'FormatException' });
    const linesOfStops = async (others?: object) => {
      const lines = [];
      let answer = await launch(invoice, undefined, others);
      for (; answer.state === 'stopped'; answer = await agent.call('debug_continue')) lines.push(answer.location.line);
      return lines;
    };
    const [add, print, caught] = ['add', 'print', 'caught'].map((marker) => invoice.marker(marker).line);
    assert.deepEqual(await linesOfStops({ breakpoints: [{ ...at(invoice, 'add'), hitCondition: '1' }] }), [
      add,
      print,
      caught,
    ]);
    assert.deepEqual(await linesOfStops({ firstChanceExceptions: true }), [print, caught]);
    assert.deepEqual(await linesOfStops(), [print]);
    await agent.call('debug_remove_breakpoint', { id: ahead.id });
    assert.deepEqual(await linesOfStops(), []);
  });

  it('run no code in the program unless side effects are allowed', async () => {
    await launch(invoice, 'add');
    const valueOf = async (expression: string, allowSideEffects?: boolean) =>
      (await agent.call('debug_evaluate', { expression, allowSideEffects })).value;
    await agent.call('debug_variables', { depth: 3 });
    assert.equal(await valueOf('line.Looks'), '1');
    assert.equal(await valueOf('Line.looks'), '0');
    assert.match(await agent.refusal('debug_evaluate', { expression: 'total = 5' }), /allowSideEffects/);
    assert.equal(await valueOf('total = 5', true), '5');
    assert.equal(await valueOf('total'), '5');
  });

  it('keep a stop that came between calls, and take input', async () => {
    assert.equal((await launch(parrot, 'echo', { timeoutMs: 0 })).state, 'running');
    await agent.call('debug_input', { text: 'hello', timeoutMs: 0 });
    // Asked about another session, the status names this one's state without showing its stop.
    const other = await launch(invoice);
    const isStopped = async () =>
      (await agent.call('debug_status', { sessionId: other.sessionId })).sessions[0].state === 'stopped';
    assert.ok(await eventually(isStopped));

    const missed = await agent.call('debug_continue');
    assert.deepEqual([missed.state, missed.locals.at(-1)], ['stopped', { name: 'line', value: '"hello"' }]);
    assert.match(missed.more, /since your last call/);
    await agent.call('debug_input', { eof: true });
    assert.match((await agent.call('debug_continue')).output, /^you said hello\nno more input\n/);
  });

  it('keep every answer short, and say how to get the rest', async () => {
    await launch(parrot, 'bottom', { timeoutMs: 0 });
    const stop = await agent.call('debug_input', { text: 'flood', timeoutMs: 60_000 });
    assert.ok(JSON.stringify(stop).length < 8000);
    assert.match(stop.output, /^"row" \d+\n(.*\n)*"row" 4999\n$/);
    assert.match(stop.more, /debug_variables.*debug_output with offset \d+/);

    let written = '';
    for (let page = await agent.call('debug_output', { offset: 0 }); ;) {
      written += page.output;
      if (!page.more) break;
      page = await agent.call('debug_output', { offset: Number(/offset (\d+)/.exec(page.more)?.[1]) });
    }
    assert.equal(written.match(/^"row" \d+$/gm)?.length, 5000);

    const numbers = await agent.call('debug_variables', { path: 'numbers', start: 999_990, count: 5 });
    assert.deepEqual(numbers.variables[0], { name: '[999990]', value: '999990', type: 'int' });
    assert.match(numbers.more, /1000000.*start 999995/);
    assert.match((await agent.call('debug_variables', { path: 'table', depth: 5, count: 2000 })).more, /start \d+/);
    assert.match((await agent.call('debug_evaluate', { expression: 'quotes' })).more, /./);
    assert.match((await agent.call('debug_stacktrace', { count: 1000 })).more, /start \d+/);
    assert.match((await agent.call('debug_stacktrace', { start: 301 })).frames[0].function, /^Program.Main/);
  });

  it('open an object whose display starts with a string, and leave text closed', async () => {
    await launch(await compile('mcp/Labelled'), 'print');
    const { variables } = await agent.call('debug_variables', { depth: 2 });
    const [parcel, note] = ['parcel', 'note'].map((wanted) => variables.find(({ name = '' }) => name === wanted));
    assert.equal(parcel.value, '"mugs" x 4');
    assert.ok(parcel.children.some(({ name = '' }) => name === 'Count'));
    assert.deepEqual([note.value, note.children], ['"fragile"', undefined]);
  });

  it('list modules with the reason for their symbol status', async () => {
    await launch(invoice, 'add');
    const { modules } = await agent.call('modules_list');
    assert.deepEqual([modules[0].name, modules[0].isUserCode], ['Invoice.dll', true]);
    assert.match(modules[0].symbolStatus, /^loaded/);
    const [coreLib] = (await agent.call('modules_list', { filter: 'corelib' })).modules;
    assert.match(coreLib.symbolStatus, /^not found.+/);
    assert.ok(coreLib.places.length > 0);
  });

  describe('debug_trace', () => {
    it('captures the locals, and tells of a point that was not reached and of a crash', async () => {
      const importer = await compile('mcp/Importer');
      const points = [at(importer, 'import'), { ...at(importer, 'throw'), condition: 'row == null' }];
      const { rows, notReached, uncaught, state } = await agent.call('debug_trace', { program: importer.dll, points });
      assert.deepEqual(
        rows.map(({ values = {} }) => values),
        [{ row: '"kettle;4"' }, { row: '"mug;five"' }],
      );
      assert.deepEqual(
        [state, notReached.length, uncaught.location.line],
        ['exited', 1, importer.marker('throw').line],
      );
    });

    it('goes on when it outlasts its call, and the same call takes it up', async () => {
      agent = await Agent.connect({ flags: ['--call-limit', '0.001'] });
      const args = { program: invoice.dll, points: [at(invoice, 'add')], timeoutMs: 1 };
      let answer = await agent.call('debug_trace', args);
      assert.equal(answer.state, 'building');
      while (/very same call/.test(answer.more)) answer = await agent.call('debug_trace', args);
      assert.equal(answer.sessionId, 1);
    });

    it('passes the hits for which there is no room, and ends a program that outlasts its time', async () => {
      const waiting = await compile('Waiting');
      const points = [{ ...at(waiting, 'tick'), expressions: ['ticks', `"${'wide '.repeat(30)}"`] }];
      let answer;
      for (let timeoutMs = 1000; !answer?.more.includes('full'); timeoutMs *= 2) {
        answer = await agent.call('debug_trace', { program: waiting.dll, args: ['/nowhere'], points, timeoutMs });
      }
      assert.deepEqual([answer.state, answer.rows[5].values.ticks], ['timedOut', '5']);
      assert.deepEqual(agent.processes, []);
    });
  });
});
