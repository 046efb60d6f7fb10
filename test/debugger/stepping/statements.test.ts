import assert from 'node:assert/strict';
import { debug, type DebugOptions } from '../../support';
import { walk } from '../../support/walk';

async function stopAt(scenario: string, marker: string, { launch, ...options }: DebugOptions = {}) {
  const program = await debug('stepping/Steps', {
    breakAt: marker,
    launch: { args: [scenario], ...launch },
    ...options,
  });
  await program.setBreakpoints([]);
  return program;
}

describe('stepping', () => {
  const routes: [title: string, scenario: string, from: string, route: string, options?: DebugOptions][] = [
    [
      'enters a call and comes back',
      'Calls',
      'calls-1',
      'in>twice over>twice-return over>twice-end over>calls-1 over>calls-2',
    ],
    ['passes over a library call when stepping in', 'Calls', 'calls-2', 'in>calls-3'],
    [
      'enters each call of a statement in turn',
      'Calls',
      'calls-3',
      'in>twice out>calls-3 in>half out>calls-3 in>report',
    ],
    [
      'follows loops',
      'Loops',
      'loops',
      'over>foreach over>list over>in over>item over>add over>in over>item over>add over>in ' +
        'over>while over>increment over>while over>increment over>while over>loops-end',
    ],
    [
      'shows the arm that a switch expression takes',
      'Switch',
      'switch',
      'over>switch-start over>switch-arm over>switch-after',
    ],
    [
      'follows an exception into catch and finally',
      'Handlers',
      'fail',
      'over>catch over>catch-open over>caught over>catch-close over>finally-open over>in-finally over>finally-close over>after-handlers',
    ],
    ['steps out of a catch block to the caller', 'HandlersCaller', 'caught', 'out>handlers-caller'],
    ['steps out of a finally block to the caller', 'HandlersCaller', 'in-finally', 'out>handlers-caller'],
    ['does not stop in the hidden end of a using', 'Using', 'in-using', 'over>using-close over>after-using'],
    [
      "lands in the user's callback through library code",
      'Callback',
      'for-each',
      'in>callback over>callback-body over>callback-end over>callback out>for-each over>after-callback',
    ],
    ['passes over callbacks when stepping over', 'Callback', 'for-each', 'over>after-callback'],
    [
      'enters an iterator where it left off',
      'Iterator',
      'iterator',
      'in>move-1 in>numbers over>yield-1 over>move-1 over>move-2 in>yield-2',
    ],
    [
      'keeps out of methods and types with debugger attributes, but not out of what they call',
      'Attributes',
      'through',
      'in>non-user in>hidden in>twice out>hidden over>plumbing in>half out>plumbing',
    ],
    [
      'steps through such a method once a breakpoint has stopped in it',
      'Attributes',
      'in-through',
      'over>through-return out>through',
    ],
    [
      'heeds DebuggerNonUserCode only under Just My Code',
      'Attributes',
      'through',
      'in>non-user in>not-mine',
      { launch: { justMyCode: false } },
    ],
    [
      'reaches a callback with Just My Code off',
      'Callback',
      'for-each',
      'in>callback',
      { launch: { justMyCode: false } },
    ],
    [
      'passes operators, properties and static constructors',
      'Filtering',
      'operator',
      'in>property in>half out>property over>static-constructor in>scaled',
    ],
    [
      'enters operators and properties with step filtering off',
      'Filtering',
      'operator',
      'in>plus in>cents out>plus out>operator',
      { launch: { enableStepFiltering: false } },
    ],
    ['passes Debugger.Break without stopping twice', 'Break', 'before-break', 'over>break over>after-break'],
    [
      'steps in a Release build whose optimizations are suppressed',
      'Calls',
      'calls-1',
      'in>twice-return out>calls-1 over>calls-2',
      { compile: { optimize: true }, launch: { suppressJITOptimizations: true } },
    ],
  ];
  for (const [title, scenario, from, route, options] of routes) {
    it(title, async () => {
      const program = await stopAt(scenario, from, options);
      await walk(program, route);
      assert.equal(await program.runToEnd(), 0);
    });
  }

  it('stays in its own call of a recursive method', async () => {
    const program = await stopAt('Recursion', 'recurse', { when: 'n == 198' });
    await walk(program, 'over>multiply over>factorial-end');
    assert.equal(await program.valueOf('n'), '198');
    await walk(program, 'over>recurse');
    assert.equal(await program.valueOf('n'), '199');
    await walk(program, 'out>recurse');
    assert.equal(await program.valueOf('n'), '200');
  });

  it('stops once where a step lands on a breakpoint, and counts the hit', async () => {
    const breakAt = ['calls-1', 'calls-2', { marker: 'calls-3', logMessage: 'hit $HITCOUNT' }];
    const program = await debug('stepping/Steps', { breakAt, launch: { args: ['Calls'] } });
    await program.stepOver();
    assert.deepEqual([program.marker, program.stopped.reason], ['calls-2', 'breakpoint']);
    await walk(program, 'over>calls-3');
    assert.equal(await program.runToEnd(), 0);
    assert.deepEqual(program.output.console.match(/hit \d/g), ['hit 1']);
  });

  it('stops once where a step enters a method that has a breakpoint on its first line', async () => {
    const program = await debug('stepping/Steps', { breakAt: ['calls-3', 'half'], launch: { args: ['Calls'] } });
    await walk(program, 'in>twice out>calls-3');
    await program.stepIn();
    assert.equal(program.marker, 'half');
    assert.equal(await program.runToEnd(), 0);
  });

  it('goes on past a false condition, and ends at a true one', async () => {
    const breakAt = ['calls-1', { marker: 'twice-return', condition: 'n == 4' }];
    const program = await debug('stepping/Steps', { breakAt, launch: { args: ['Calls'] } });
    await walk(program, 'over>calls-2 over>calls-3');
    await program.stepOver();
    assert.deepEqual([program.marker, program.stopped.reason], ['twice-return', 'breakpoint']);
    assert.equal(await program.runToEnd(), 0);
  });

  it('stops at Debugger.Break', async () => {
    const program = await debug('stepping/Steps', { launch: { args: ['Break'] } });
    assert.equal(program.marker, 'break');
    await walk(program, 'over>after-break');
  });

  it('lets the program end on a step past its last statement', async () => {
    const program = await debug('Basics', { breakAt: 'return' });
    await program.stepOver();
    await program.client.request('next', { threadId: program.threadId });
    assert.equal((await program.waitForEvent('exited')).exitCode, 3);
  });

  describe('choosing the call to step into', () => {
    const cases = [
      {
        from: 'calls-3',
        labels: ['Steps.Twice', 'Steps.Half', 'Steps.Report'],
        choice: 1,
        marker: 'half',
        name: 'n',
        value: '4',
      },
      {
        from: 'calls-3',
        labels: ['Steps.Twice', 'Steps.Half', 'Steps.Report'],
        choice: 2,
        marker: 'report',
        name: 'first',
        value: '8',
      },
      { from: 'calls-4', labels: ['Steps.Twice', 'Steps.Twice'], choice: 1, marker: 'twice', name: 'n', value: '2' },
    ];
    for (const { from, labels, choice, marker, name, value } of cases) {
      it(`enters call ${choice + 1} of ${labels.join(', ')}`, async () => {
        const program = await stopAt('Calls', from);
        const { targets } = await program.client.request('stepInTargets', { frameId: program.topFrame.id });
        assert.deepEqual(
          targets.map(({ label }) => label),
          labels,
        );
        await program.client.request('stepIn', { threadId: program.threadId, targetId: targets[choice].id });
        await program.nextStop();
        assert.deepEqual([program.marker, await program.valueOf(name)], [marker, value]);
      });
    }

    it('enters a chosen property despite step filtering, and offers only the calls still to come', async () => {
      const program = await stopAt('Filtering', 'property');
      const targets = async () =>
        (await program.client.request('stepInTargets', { frameId: program.topFrame.id })).targets;
      const [cents] = await targets();
      assert.equal(cents.label, 'Money.Cents.get');
      await program.client.request('stepIn', { threadId: program.threadId, targetId: cents.id });
      await program.nextStop();
      assert.equal(program.marker, 'cents');
      await walk(program, 'out>property');
      assert.deepEqual(
        (await targets()).map(({ label }) => label),
        ['Steps.Half'],
      );
    });
  });

  describe('setting the next statement', () => {
    async function jump(program: Awaited<ReturnType<typeof stopAt>>, marker: string) {
      const { path, line } = program.fixture.marker(marker);
      const { targets } = await program.client.request('gotoTargets', { source: { path }, line });
      await program.client.request('goto', { threadId: program.threadId, targetId: targets[0].id });
      await program.nextStop();
      assert.deepEqual([program.stopped.reason, program.marker], ['goto', marker]);
    }

    it('repeats and skips statements', async () => {
      const program = await stopAt('Jump', 'jump-skipped');
      await jump(program, 'jump-add');
      await walk(program, 'over>jump-skipped');
      await jump(program, 'jump-print');
      await program.runToEnd();
      assert.equal(program.output.stdout, 'total 21\n');
    });

    it('refuses another method and a finally block, and stays where it is', async () => {
      const program = await stopAt('Jump', 'jump-add');
      await assert.rejects(jump(program, 'twice-return'), /only within the method/);
      await assert.rejects(jump(program, 'jump-finally'), /cannot jump into a finally block/);
      await walk(program, 'over>jump-skipped');
    });
  });
});
