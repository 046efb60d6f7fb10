import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debug, debugOnce, type Fixture, sharpstep, temporaryDirectory } from '../../support';
import { Agent, at } from '../../support/agent';
import { lineWith, markedLine, stepThrough } from '../../support/decompiled';
import { isRuntimeAsync } from '../../support/dotnet';

const ledger = (): Promise<Fixture> =>
  compile('decompiling/Ledger', { library: true, symbols: 'none', optimize: true });
const office = async (): Promise<Fixture> => compile('decompiling/Office', { references: [await ledger()] });
/** A local keeps its name only as the field of a state machine. */
const title = isRuntimeAsync ? 'text' : 'title';
const launch = { justMyCode: false, suppressJITOptimizations: true };

describe('one run through a library that has no symbols', () => {
  // Each test starts at a marker of its own, and they are in the order in which the program gets there.
  const program = debugOnce(office, {
    breakAt: ['post', 'above', 'close', 'instalments', 'reuse', 'parse', 'relayed'],
    launch,
  });
  const stepIn = (...lines: string[]) => stepThrough(program(), 'stepIn', lines);
  const stepOver = (...lines: string[]) => stepThrough(program(), 'stepOver', lines);

  async function locals(): Promise<Record<string, string>> {
    const all = Object.entries(await program().locals());
    return Object.fromEntries(all.filter(([name]) => !/^(this|amounts|onPosted|audit)$/.test(name)));
  }

  async function breakAt(text: string, options: Partial<Dap.SourceBreakpoint> = {}): Promise<Dap.Breakpoint> {
    const source = program().topFrame.source ?? assert.fail('The frame has no source.');
    const breakpoints = [{ line: await lineWith(program(), source, text), ...options }];
    return (await program().client.request('setBreakpoints', { source, breakpoints })).breakpoints[0];
  }

  it('steps through C# that says it is decompiled, and reads and sets each local by its name there', async () => {
    await stepIn('int num = fee;');
    const { source } = program().topFrame;
    assert.deepEqual([source?.name, source?.origin], ['Ledger.cs', 'decompiled from Ledger.dll']);
    assert.equal(await lineWith(program(), source, '// Decompiled by Sharpstep from Ledger, Version='), 1);

    const round = ['foreach (int num2 in amounts)', 'num += num2;', 'onPosted(num);'];
    await stepOver(...round, ...round);
    assert.deepEqual(await locals(), { num: '31', num2: '20' });
    await stepOver('entries.Add(num);');
    assert.deepEqual(await locals(), { num: '31' });

    assert.equal(await program().valueOf('amounts.Count(each => each < num - 15)'), '1');
    await program().evaluate('num = 42', { context: 'repl' });
    await stepOver('return Rounding.Up(num);');
    await stepIn('return (value + 9) / 10 * 10;');
    assert.deepEqual(await program().locals(), { value: '42' });
    assert.equal(await markedLine(program(), await program().frame(1)), 'return Rounding.Up(num);');
  });

  it('steps into a lambda that the framework calls, and has what it captured', async () => {
    await program().continueTo('above');
    await stepIn('{', 'int margin = limit * 2;');
    await program().stepIn();
    await program().stepIn();
    assert.equal(program().topFrame.name, 'Ledger.CountAbove.lambda(int entry)');
    const { id: frameId, source, line, column } = program().topFrame;
    const hover = { expression: 'entry', context: 'hover', frameId, source, line, column };
    assert.equal((await program().client.request('evaluate', hover)).result, await program().valueOf('entry'));
    assert.deepEqual(await locals(), { margin: '4', entry: '5' });
  });

  it('steps into an async method, over its await and out to the caller', async () => {
    await program().continueTo('close');
    await stepIn(`string ${title} = "Year " + year;`);
    await stepOver('await audit;', `${title} = "Closed " + ${title};`);
    assert.deepEqual(await locals(), { year: '2020', [title]: '"Year 2020"' });
    await program().stepOut();
    assert.equal(program().marker, 'close');
  });

  it('steps into an iterator, resumes it after its yield, and stops in its finally block on a condition', async () => {
    await program().continueTo('instalments');
    await stepIn('int rest = sum;', 'while (rest > 0)', 'int part = Math.Min(rest, 4);', 'yield return part;');
    await program().continue();
    await stepIn('rest -= part;');
    assert.deepEqual(await locals(), { sum: '6', rest: '6', part: '4' });

    assert.ok((await breakAt('entries.Add(rest);', { condition: 'rest == 0' })).verified);
    await program().continue();
    await program().continue();
    assert.equal(await markedLine(program()), 'entries.Add(rest);');
    assert.deepEqual(await locals(), { sum: '6', rest: '0' });
  });

  it('has a local through all its assignments, and takes as one the statements that the runtime cannot tell apart', async () => {
    await program().continueTo('reuse');
    await stepIn('int value = seed + 1;', 'if (seed > 0)');
    assert.deepEqual(await locals(), { seed: '1', value: '2' });
    await stepOver('Console.WriteLine(value);', 'value = seed + 20;', 'if (seed > 0)');
    assert.deepEqual(await locals(), { seed: '1', value: '21' });

    const { line, endLine } = await breakAt('Console.WriteLine(num);');
    assert.equal(endLine, await lineWith(program(), program().topFrame.source, 'Console.WriteLine(num);'));
    await program().continue();
    assert.deepEqual([program().line, await markedLine(program())], [line, 'int num = seed * 2;']);
  });

  it('follows an exception to its catch block', async () => {
    await program().continueTo('parse');
    await stepIn('return int.Parse(text);');
    await stepOver('Console.WriteLine(ex.Message);');
  });

  it("marks a caller's call and not the statement after it, and has its pattern and out variables", async () => {
    await program().continueTo('relayed');
    assert.equal(await markedLine(program(), await program().frame(1)), 'onward();');
    const { text, result } = await program().locals(1);
    assert.deepEqual([text, result], ['"7"', '7']);
  });
});

describe('a caller that has no symbols', () => {
  const client = { supportsInvalidatedEvent: true, supportsProgressReporting: true };

  it('is decompiled when it is opened, and then has its line and its locals', async () => {
    const program = await debug(await office(), { breakAt: 'posted', launch, client });
    const unopened = await program.frame(1);
    assert.deepEqual([unopened.source?.name, unopened.line], ['Ledger.cs', 0]);
    assert.deepEqual(program.events('progressStart'), []);

    const line = await lineWith(program, unopened.source, 'onPosted(num);');
    assert.deepEqual((await program.waitForEvent('invalidated')).areas, ['stacks', 'variables']);
    assert.equal((await program.waitForEvent('progressStart')).title, 'Decompiling Ledger');
    assert.equal((await program.frame(1)).line, line);
    assert.equal((await program.locals(1)).num, '11');
  });

  it('is left alone under Just My Code', async () => {
    const program = await debug(await office(), { breakAt: 'post', client });
    await program.stepIn();
    assert.equal(program.marker, 'posted');
    await program.locals(1);
    assert.equal((await program.frame(1)).source, undefined);
    assert.deepEqual(program.events('progressStart'), []);
  });
});

describe('decompiling', () => {
  it('gives a function breakpoint the first statement of an async method', async () => {
    const program = await debug(await office(), { functionBreakpoints: ['Books.Ledger.CloseAsync'], launch });
    assert.equal(await markedLine(program), `string ${title} = "Year " + year;`);
    assert.equal(await program.runToEnd(), 0);
  });

  it('reads an assembly that was loaded from bytes', async () => {
    const args = [(await ledger()).dll];
    const program = await debug('decompiling/Loader', { breakAt: 'call', launch: { ...launch, args } });
    await stepThrough(program, 'stepIn', ['return (value + 9) / 10 * 10;']);
  });

  it('says that the file has gone, and steps on', async () => {
    const fixture = await office();
    const folder = temporaryDirectory();
    fs.cpSync(fixture.directory, folder, { recursive: true });
    const program = await debug({ ...fixture, dll: path.join(folder, 'Office.dll') }, { breakAt: 'above', launch });
    // Windows lets a loaded file be renamed, but not deleted.
    fs.renameSync(path.join(folder, 'Ledger.dll'), path.join(folder, 'Ledger.old'));
    await program.stepIn();
    assert.equal(program.marker, 'audit');
    await program.waitForOutput(/Ledger.dll could not be decompiled.* has been changed or removed/);
  });

  it('serves an agent, and the place that it is told of holds for trace in another run', async () => {
    const fixture = await office();
    const agent = await Agent.connect();
    await agent.call('debug_launch', { program: fixture.dll, breakpoints: [at(fixture, 'post')], launchKeys: launch });
    const entered = await agent.call('debug_step_into');
    assert.match(entered.source.join('\n'), /^> *\d+ +int num = fee;$/m);

    const line = entered.location.line + 4;
    await agent.call('debug_set_breakpoint', { sourceFile: 'Books/Ledger.cs', line });
    const { location, locals } = await agent.call('debug_continue');
    assert.match(location.file, /^\/decompiled\/Ledger.dll\/\w+\/Books\/Ledger.cs$/);
    assert.equal(locals.find(({ name }: { name: string }) => name === 'num').value, '11');

    const { records } = await sharpstep([
      'trace',
      fixture.dll,
      '--at',
      `${location.file}:${line}`,
      '--print',
      'num',
      '--json',
    ]);
    assert.deepEqual(
      records.map(({ source, values }) => `${source} ${values.num}`),
      ['onPosted(num); 11', 'onPosted(num); 31'],
    );
  });
});
