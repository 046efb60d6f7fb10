import assert from 'node:assert/strict';
import { debug, type DebugOptions, isRuntimeAsync } from '../../support';
import { walk } from '../../support/walk';

async function stopAt(scenario: string, marker: string, { launch, ...options }: DebugOptions = {}) {
  const program = await debug('stepping/Awaits', {
    breakAt: marker,
    when: 'id == 7',
    launch: { args: [scenario], ...launch },
    ...options,
  });
  await program.setBreakpoints([]);
  return program;
}

/** In a Release build a state machine is a struct, which has no identity until its first await boxes it. */
const release: DebugOptions = { compile: { optimize: true }, launch: { suppressJITOptimizations: true } };

describe('stepping in async code, while other calls run the same methods', () => {
  const routes: [title: string, scenario: string, from: string, route: string, options?: DebugOptions][] = [
    ['over awaits', 'Task', 'task-await', 'over>task-after over>task-last'],
    [
      'into an async method, and past its end to whoever awaits it',
      'Task',
      'task-await',
      'in>fetch over>fetch-await over>fetch-after over>fetch-return over>fetch-end over>task-await over>task-after',
    ],
    ['into an await of library code', 'Task', 'task-after', 'in>task-last'],
    ['out, before the first await', 'Task', 'fetch-await', 'out>task-await over>task-after'],
    ['out, after an await', 'Task', 'fetch-after', 'out>task-await'],
    ['over and out of a ValueTask method', 'ValueTask', 'value-await', 'over>value-return out>value-caller'],
    ['over and out of a pooled method', 'Pooled', 'pooled-await', 'over>pooled-return out>pooled-caller'],
    [
      'over and out of a method that never has to wait',
      'Synchronous',
      'ready-await',
      'over>ready-return out>ready-caller over>ready-after',
    ],
    ['out through WhenAll', 'WhenAll', 'fetch-after', 'out>when-all'],
    ['out to a thread that is blocked in Wait', 'Blocked', 'fetch-after', 'out>blocked'],
    ["with an exception to the awaiter's catch", 'Throwing', 'throw', 'over>catch'],
    [
      'with an exception from before the first await',
      'Refusing',
      'refuse',
      // A state machine first returns a failed task to its caller.
      isRuntimeAsync ? 'over>refusal-catch' : 'over>refused over>refusal-catch',
    ],
    ['over await foreach', 'Iterator', 'page-body', 'over>page-close over>pages-in over>after-pages'],
    [
      'from an async iterator to its consumer',
      'Iterator',
      'pages-await',
      'over>pages-yield over>pages-in over>page over>page-open',
    ],
    ['out of an async iterator', 'Iterator', 'pages-await', 'out>pages-in'],
    ['over the end of await using', 'Using', 'in-using', 'over>using-close over>after-using'],
    ['over and out of an async lambda given to Task.Run', 'Lambda', 'lambda-await', 'over>lambda-after out>run'],
    [
      'through an async local function of top-level code',
      'Local',
      'local-await',
      'over>local-nested over>local-return',
    ],
    ['over awaits in a Release build', 'Task', 'task-await', 'over>task-after over>task-last', release],
    ['out of a pooled method in a Release build', 'Pooled', 'pooled-await', 'out>pooled-caller', release],
  ];
  for (const [title, scenario, from, route, options] of routes) {
    it(title, async () => {
      const program = await stopAt(scenario, from, options);
      await walk(program, route, async () => assert.equal(await program.valueOf('id'), '7'));
      assert.equal(await program.runToEnd(), 0);
    });
  }

  it('past the end of an async void lambda, which nobody awaits', async () => {
    const program = await stopAt('Void', 'void-await');
    await walk(program, 'over>void-after over>void-end');
    await program.client.request('next', { threadId: program.threadId });
    assert.equal(await program.nextStopOrEnd(), false);
  });

  it('into a chosen call of an awaiting statement, which offers none that the await itself makes', async () => {
    const program = await stopAt('WhenAll', 'when-all');
    const { targets } = await program.client.request('stepInTargets', { frameId: program.topFrame.id });
    assert.deepEqual(
      targets.map(({ label }) => label).filter((label) => /Await(?!s)|Fetch/.test(label)),
      ['Awaits.Fetch'],
    );
    const targetId = targets.find(({ label }) => label === 'Awaits.Fetch')?.id;
    await program.client.request('stepIn', { threadId: program.threadId, targetId });
    await program.nextStop();
    assert.deepEqual([program.marker, await program.valueOf('id')], ['fetch', '7']);
  });

  it('shows the result of an await that did not have to wait', async () => {
    const program = await stopAt('Synchronous', 'ready-caller');
    await walk(program, 'over>ready-after');
    assert.equal(await program.valueOf('$ReturnValue'), '7');
  });

  it('shows the awaited result as the return value, and none of the calls that its thread ran meanwhile', async () => {
    const program = await stopAt('Task', 'task-await');
    await walk(program, 'over>task-after');
    assert.equal(await program.valueOf('$ReturnValue'), '70');
    const results = Object.keys(await program.locals()).filter((name) => name.includes(' returned'));
    // A runtime-async call that is awaited at once has no task.
    if (isRuntimeAsync) return assert.deepEqual(results, ['await returned']);
    assert.deepEqual(results, ['Awaits.Fetch returned', 'await returned']);
    assert.equal(await program.valueOf('$ReturnValue1.Result'), '70');
  });
});

describe('stepping out of an async call that nobody waits for yet', () => {
  const routes: [scenario: string, from: string, route: string, options?: DebugOptions][] = [
    ['Task', 'work', 'out>task over>after-task'],
    ['Task', 'work', 'out>task', release],
    ['ValueTask', 'value-work', 'out>value-task'],
    ['WhenAll', 'work', 'out>when-all'],
    ['Run', 'work', 'out>run'],
    ['Result', 'work', 'out>result'],
    ['Throwing', 'fail', 'over>catch'],
    ['Iterator', 'items', 'over>move'],
    // Here the caller may be anywhere between the call and its await.
    ['Racing', 'quick', 'over>racing'],
    ['Racing', 'brief-work', 'out>brief'],
  ];
  for (const [scenario, from, route, { launch, ...options } = {}] of routes) {
    it(`ends where its result is taken: ${scenario}, ${route}${launch ? ', in a Release build' : ''}`, async () => {
      const program = await debug('stepping/Unawaited', {
        breakAt: from,
        launch: { args: [scenario], ...launch },
        ...options,
      });
      await program.setBreakpoints([]);
      await walk(program, route);
      assert.equal(await program.runToEnd(), 0);
    });
  }
});
