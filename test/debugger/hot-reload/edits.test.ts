import assert from 'node:assert/strict';
import { setUpOnce } from '../../support/cleanup';
import { changes, watch } from '../../support/data-breakpoints';
import { applied, applyChanges, EditableProject } from '../../support/editing';
import { eventually, isRunning } from '../../support/processes';
import type { BreakpointSpec, Program } from '../../support/program';

describe('Hot Reload', () => {
  let project: EditableProject;
  let program: Program;
  setUpOnce(async () => {
    project = new EditableProject('Shop');
    program = await project.start('App', { client: { supportsInvalidatedEvent: true } });
  });

  const resultsOf = (scene: string) => [...program.output.stdout.matchAll(new RegExp(`^${scene}: (.*)\n`, 'gm'))];

  /** Starts a scene. The result waits for what that gives. */
  async function begin(scene: string, breakAt: BreakpointSpec[] = []): Promise<() => Promise<string>> {
    const earlier = resultsOf(scene).length;
    await program.setBreakpoints(breakAt);
    await program.client.request('sharpstep/input', { text: `${scene}\n` });
    if (breakAt.length > 0) await program.nextStop();
    return async () => {
      await program.waitUntil(`the result of ${scene}`, () => resultsOf(scene).length > earlier);
      return resultsOf(scene)[earlier][1];
    };
  }

  async function finish(result: () => Promise<string>): Promise<string> {
    await program.setBreakpoints([]);
    await program.resume();
    return result();
  }

  const run = async (scene: string) => (await begin(scene))();
  const places = async () => (await program.stack({ levels: 2 })).map((frame) => [frame.name, program.markerOf(frame)]);

  it('has nothing to do while nothing is edited', async () => {
    assert.equal(await run('Calls'), '3');
    assert.deepEqual(await applyChanges(program), { status: 'unchanged', diagnostics: [], files: [] });
  });

  it('has a data breakpoint stop at the writes that an edit adds', async () => {
    const result = await begin('Watched', ['watched', 'touch']);
    await watch(program, 'watched.count');
    project.edit('App/Watched.cs', 'count = 1;', 'count = 2;');
    project.edit('App/Watched.cs', '        return', '        watched.count += 10; // @in-caller\n        return');
    await applied(program);
    const note = () => `${program.marker} ${program.stopped.description}`;
    assert.deepEqual(await changes(program, note), ['watched watched.count changed from 0 to 2.']);
    project.edit('App/Watched.cs', '// @touch', '// @touch\n        count++; // @in-callee');
    await applied(program);
    await program.continue();
    assert.equal(note(), 'in-callee watched.count changed from 2 to 3.');
    await program.continue();
    assert.equal(note(), 'in-caller watched.count changed from 3 to 13.');
    await watch(program);
    assert.equal(await finish(result), '13');
  });

  it('lets the stopped method and its caller go on in their new code, with their locals', async () => {
    const result = await begin('Stopped', ['stopped', 'returning']);
    project.edit(
      'App/Stopped.cs',
      'sum += 1; // @stopped',
      'sum += 100; // @stopped\n        var doubled = sum * 2; // @added\n        sum = doubled;',
    );
    project.edit('App/Stopped.cs', '        return $"{name}', '        total++; // @inserted\n        return $"{name}');
    const { files } = await applied(program);
    assert.deepEqual(files, [project.pathOf('App/Stopped.cs')]);
    assert.deepEqual(await places(), [
      ['Stopped.Sum(int count)', 'stopped'],
      ['Stopped.Run() [old code]', 'call'],
    ]);
    assert.deepEqual(await program.locals(), { count: '3', sum: '13', doubled: '0' });
    assert.equal(await program.valueOf('name', 1), '"pear"');
    assert.ok(program.events('invalidated').length > 0);
    assert.deepEqual(
      program.breakpoints.map(({ line, verified }) => [line, verified]),
      ['stopped', 'returning'].map((name) => [project.marker(name).line, true]),
    );

    await program.stepOver();
    assert.deepEqual([program.marker, await program.valueOf('sum')], ['added', '113']);
    await program.continue();
    assert.deepEqual(
      [program.marker, program.topFrame.name, await program.valueOf('total')],
      ['returning', 'Stopped.Run()', '227'],
    );
    assert.equal(await finish(result), 'pear 227');
  });

  it('applies saved edits before a step, which follows a caller into its new code', async () => {
    const result = await begin('Stopped', ['summed']);
    project.edit('App/Stopped.cs', 'total++;', 'total--;');
    await program.stepOut();
    assert.equal(program.marker, 'call');
    await program.stepOver();
    assert.deepEqual([program.marker, program.topFrame.name], ['inserted', 'Stopped.Run()']);
    assert.equal(await finish(result), 'pear 225');
    assert.match(program.output.console, /Applied the changes to Stopped\.cs\./);
  });

  it('stops at a breakpoint on the very statement at which a caller takes up its new code', async () => {
    const result = await begin('Stopped', ['summed', 'inserted']);
    project.edit('App/Stopped.cs', '"pear"', '"plum"');
    assert.equal((await program.continue()).reason, 'breakpoint');
    assert.equal(program.marker, 'inserted');
    assert.equal(await finish(result), 'pear 225');
  });

  it('lets the next statement be set in the new code, to run an edited line again', async () => {
    const result = await begin('Stopped', ['summed']);
    assert.equal(await program.valueOf('Enumerable.Range(0, count).Sum(x => x + sum)'), '681');
    await program.evaluate('GC.Collect()', { context: 'repl' });
    project.edit('App/Stopped.cs', 'sum * 2;', 'sum / 2;');
    const { path, line } = project.marker('added');
    const { targets } = await program.client.request('gotoTargets', { source: { path }, line });
    await program.client.request('goto', { threadId: program.threadId, targetId: targets[0].id });
    await program.nextStop();
    assert.equal(await finish(result), 'plum 112');
  });

  it('changes nothing for an edit that does not compile or cannot be applied, and takes the next', async () => {
    const good = project.read('App/Stopped.cs');
    const result = await begin('Stopped', ['stopped', 'summed']);
    project.edit('App/Stopped.cs', 'sum += 100;', '// One\n        // Two\n        sum += missing;');
    const { status, diagnostics } = await applyChanges(program);
    const where = { file: project.pathOf('App/Stopped.cs'), line: project.marker('stopped').line };
    assert.deepEqual(
      [status, diagnostics.map(({ code, file, line }) => ({ code, file, line }))],
      ['failed', [{ code: 'CS0103', ...where }]],
    );

    // An editor sends the breakpoints again, on the lines of the saved file.
    assert.deepEqual(
      (await program.setBreakpoints(['summed'])).map(({ verified }) => verified),
      [true],
    );
    await program.continue();
    assert.deepEqual([program.marker, await program.valueOf('sum')], ['summed', '56']);
    assert.match(program.output.console, /do not compile[^]*Stopped\.cs\(\d+,\d+\): error CS0103/);

    for (const rude of [
      good.replace('class Stopped', 'class Stopped<T>'),
      good.replace('Sum(count);', 'Sum(count + 1);'),
    ]) {
      project.write('App/Stopped.cs', rude);
      const report = await applyChanges(program);
      assert.deepEqual([report.status, report.diagnostics[0].file], ['restartNeeded', where.file]);
    }
    project.write('App/Stopped.cs', good.replace('return sum;', 'return -sum;'));
    await applied(program);
    assert.equal(await finish(result), 'plum -57');
  });

  it('shows added members, and runs new getters in both evaluators and in the program', async () => {
    assert.equal(await run('Members'), '{"Count":2,"Total":6}');
    const result = await begin('Members', ['touching', 'touched']);
    await program.evaluate('var kept = cart;', { context: 'repl' });
    assert.equal(await program.valueOf('cart.Total + kept.Total'), '12');
    project.edit('Prices/Prices.cs', 'Unit => 3;', 'Unit => 150;');
    project.edit(
      'App/Members.cs',
      '    public void Touch()\n    {\n',
      [
        '    public string Note { get; set; }',
        '    public int Twice => visits * 2;',
        '    int visits;',
        '    DateOnly day;',
        '    static long touches;',
        '    public Label Tag() => new("t" + visits);',
        '    public record Label(string Text);',
        '    public void Touch()',
        '    {',
        '        (visits, Note, day, touches) = (21, "new", new DateOnly(2020, 1, 2), 5);\n',
      ].join('\n'),
    );
    await applied(program);
    const watch = (expression: string) =>
      program.evaluate(expression, { context: 'hover' }).then(({ result }) => result);
    assert.deepEqual(await Promise.all(['kept.Total', 'cart.visits', 'cart.Note', 'Cart.touches'].map(watch)), [
      '300',
      '0',
      'null',
      '0',
    ]);

    await program.continue();
    assert.deepEqual(await Promise.all(['cart.Twice', 'cart.Note', 'cart.day.Year', 'Cart.touches'].map(watch)), [
      '42',
      '"new"',
      '2020',
      '5',
    ]);
    assert.equal((await program.children('cart')).visits, '21');
    assert.equal(
      await program.valueOf('new[] { cart }.Select(each => each.Tag().Text + each.visits).First()'),
      '"t2121"',
    );
    await program.evaluate('cart.Note = "typed"', { context: 'repl' });
    await program.evaluate('GC.Collect()', { context: 'repl' });
    assert.equal(await watch('cart.Note'), '"typed"');
    assert.match(
      await program.valueOf('string.Join(", ", Caches.Calls.TakeLast(2))'),
      /^"clear .*\bCart\b.*, update \d+"$/,
    );
    assert.equal(await finish(result), '{"Count":2,"Total":300,"Note":"typed","Twice":42}');
  });

  it('changes an async method, an iterator and a generic method that are under way', async () => {
    const result = await begin('Waits', ['describing']);
    project.edit('App/Waits.cs', '$"<{value}>"', '$"[{value}]"');
    project.edit(
      'App/Waits.cs',
      '// @resumed',
      '// @resumed\n            var mark = $"!{number}"; // @marking\n            words.Add(mark); // @marked',
    );
    project.edit('App/Waits.cs', 'yield return 2;', 'yield return 20;');
    await applied(program);
    assert.deepEqual(await places(), [
      ['Waits.Describe<int>(int value)', 'describing'],
      ['Waits.Run() [old code]', 'resumed'],
    ]);
    await program.setBreakpoints(['marked', 'awaiting']);
    await program.continue();
    assert.deepEqual([program.marker, (await program.locals()).mark], ['marked', '"!1"']);
    await program.continue();
    project.edit('App/Waits.cs', '"!{', '"?{');
    await program.stepOver();
    assert.deepEqual([program.marker, await program.valueOf('number')], ['resumed', '20']);
    assert.equal(await finish(result), '[1] !1 [20] ?20');
  });

  it('keeps a catch block in its old code, with its breakpoints, and takes up the new code after it', async () => {
    const result = await begin('Handlers', ['catching']);
    project.edit(
      'App/Handlers.cs',
      '        text += " old";',
      '        text += " new"; // @new\n        text += " old";',
    );
    project.edit('App/Handlers.cs', 'static class Handlers', '// Moved\nstatic class Handlers');
    await applied(program);
    assert.deepEqual((await places())[0], ['Handlers.Run() [old code]', 'catching']);
    await program.setBreakpoints('caught');
    await program.continue();
    assert.deepEqual([program.marker, await program.valueOf('text')], ['caught', '"tried caught"']);
    await program.stepOver();
    await program.stepOver();
    assert.deepEqual([program.topFrame.name, program.marker], ['Handlers.Run()', 'new']);
    assert.equal(await finish(result), 'tried caught twice new old');
  });

  it('refuses to change a running method that uses stackalloc, which would crash it', async () => {
    const result = await begin('Buffers', ['allocated']);
    project.edit('App/Handlers.cs', 'return numbers[0];', 'return numbers[0] + 1;');
    assert.equal((await applyChanges(program)).status, 'restartNeeded');
    assert.equal(await finish(result), '1');
    project.edit('App/Handlers.cs', 'return numbers[0] + 1;', 'return numbers[0];');
  });

  it('waits with a new capture of a local until its method has returned', async () => {
    const result = await begin('Captures', ['uncaptured']);
    project.edit('App/Handlers.cs', 'return result;', 'return new Func<int>(() => factor * 5)();');
    assert.equal((await applyChanges(program)).status, 'restartNeeded');
    assert.equal(await finish(result), '2');
    await applied(program);
    assert.equal(await run('Captures'), '10');
  });

  it('does the same in an async method, whose variables are fields', async () => {
    const result = await begin('Waits', ['resumed']);
    const text = project.read('App/Waits.cs');
    project.edit('App/Waits.cs', "string.Join(' ', words)", "new Func<string>(() => string.Join('+', words))()");
    assert.equal((await applyChanges(program)).status, 'restartNeeded');
    project.write('App/Waits.cs', text);
    assert.equal(await finish(result), '[1] ?1 [20] ?20');
  });

  it('warns of a new variable that the stopped method has passed', async () => {
    const result = await begin('Captures', ['uncaptured']);
    project.edit('App/Handlers.cs', '        var factor = 2;', '        var early = 1;\n        var factor = 2;');
    const { diagnostics } = await applied(program);
    assert.match(diagnostics.map(({ severity, message }) => `${severity}: ${message}`).join(), /^warning: .* early,/);
    assert.equal(await finish(result), '10');
  });

  it('reaches a method that is on the stack of a running program, also in the statement that it waits in', async () => {
    const result = await begin('Loops');
    await program.waitForOutput('waiting');
    project.edit(
      'App/Loops.cs',
      'Console.ReadLine();\n            turns += 1;',
      'Console.ReadLine().Trim();\n            turns = -1;',
    );
    project.edit('App/Loops.cs', '"left"', '"left the loop"');
    await applied(program);
    await program.client.request('sharpstep/input', { text: 'go\n' });
    assert.equal(await result(), 'left the loop');
  });

  it('gives a library that loads later the edits so far, and a project its new files', async () => {
    project.write('Reports/More/Titles.cs', 'static class Titles { public static string New => "new title"; }');
    project.edit(
      'Reports/Reports.cs',
      '        return "old title";',
      '        var title = Titles.New;\n        return title;',
    );
    await applied(program);
    const result = await begin('Late', ['title']);
    assert.deepEqual([program.marker, await program.valueOf('title')], ['title', '"new title"']);
    assert.equal(await finish(result), 'new title');
  });

  it('compiles again the callers of a method whose signature has changed, and fails where they no longer compile', async () => {
    project.edit('Prices/Prices.cs', 'int Discount(int price) => price / 2;', 'int Rebate(int price) => price / 2;');
    const { status, diagnostics } = await applyChanges(program);
    assert.deepEqual([status, diagnostics[0].file], ['failed', project.pathOf('App/Loops.cs')]);
    project.edit('Prices/Prices.cs', 'int Rebate(int price) => price / 2;', 'long Discount(long price) => price * 2;');
    await applied(program);
    assert.equal(await run('Calls'), '14');
  });

  it('asks for a restart after a change to a project file', async () => {
    const markup = project.read('Prices/Prices.csproj');
    project.write(
      'Prices/Prices.csproj',
      markup.replace(' />', '><PropertyGroup><Nullable>enable</Nullable></PropertyGroup></Project>'),
    );
    const { status, diagnostics } = await applyChanges(program);
    assert.deepEqual([status, diagnostics[0].file], ['restartNeeded', project.pathOf('Prices/Prices.csproj')]);
    project.write('Prices/Prices.csproj', markup);
    assert.equal((await applyChanges(program)).status, 'unchanged');
  });

  it("refuses the uses of a generic class's new members that the runtime would fail at", async () => {
    project.edit(
      'Prices/Prices.cs',
      'class Box<T>\n{',
      'class Box<T>\n{\n    public int Size = 4;\n    public int Shown => Size;',
    );
    project.edit('App/Loops.cs', '{Prices.Discount(7)}', '{new Box<string>().Size}');
    assert.equal((await applyChanges(program)).status, 'restartNeeded');
    project.edit('App/Loops.cs', '<string>().Size}', '<long>().Shown}');
    assert.equal((await applyChanges(program)).status, 'restartNeeded');
    project.edit('App/Loops.cs', '<long>', '<object>');
    await applied(program);
    assert.equal(await run('Calls'), '4');
  });

  it('leaves the program running its new code after a detach', async () => {
    const [done, pid] = [project.pathOf('done'), program.pid ?? 0];
    await begin('Stopped', ['stopped']);
    const afterDetach = `while (System.Diagnostics.Debugger.IsAttached) Thread.Sleep(10); File.WriteAllText(@"${done}", $"{sum}");`;
    project.edit('App/Stopped.cs', 'return -sum;', `${afterDetach} Environment.Exit(0); return 0;`);
    await applied(program);
    await program.client.request('disconnect', { terminateDebuggee: false });
    assert.ok(await eventually(() => !isRunning(pid)));
    assert.equal(project.read('done'), '56');
    assert.doesNotMatch(program.output.console, /detach/i);
  });
});
