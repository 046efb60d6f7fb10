import assert from 'node:assert/strict';
import { CommandRun, compile, eventually, type Fixture, sharpstep } from '../../support';
import { Agent, at } from '../../support/agent';

describe('child processes', () => {
  let family: Fixture;
  before(async () => (family = await compile('children/Family')));
  const launchKeys = { autoAttachChildProcesses: true };

  it('each have a session of their own for an agent, with its breakpoints', async () => {
    const agent = await Agent.connect();
    const launch = { program: family.dll, args: ['series'], breakpoints: [at(family, 'work')], launchKeys };
    const first = await agent.call('debug_launch', launch);
    assert.deepEqual([first.sessionId, first.state, first.breakpoints[0].verified], [2, 'stopped', true]);
    assert.match(first.process, /^Family \(\d+\)$/);
    assert.equal((await agent.call('debug_evaluate', { expression: 'name' })).value, '"one"');
    const { sessions } = await agent.call('debug_status');
    assert.deepEqual(
      sessions.map(({ sessionId, parentSessionId, state }: Record<string, unknown>) => [
        sessionId,
        parentSessionId,
        state,
      ]),
      [
        [1, undefined, 'running'],
        [2, 1, 'stopped'],
      ],
    );

    // Both hold for the child that is stopped, and for the one to come.
    await agent.call('debug_set_breakpoint', at(family, 'worked'));
    await agent.call('debug_remove_breakpoint', at(family, 'work'));
    const worked = await agent.call('debug_continue');
    assert.deepEqual([worked.sessionId, worked.location.line], [2, family.marker('worked').line]);
    assert.equal(worked.output, 'one works\n');
    assert.equal((await agent.call('debug_continue', { sessionId: 2 })).state, 'exited');

    const second = await agent.call('debug_continue', { sessionId: 1 });
    assert.deepEqual([second.sessionId, second.location.line], [3, family.marker('worked').line]);
    await agent.call('debug_continue');
    const end = await agent.call('debug_continue');
    assert.deepEqual([end.sessionId, end.state, end.exitCode, end.breakpoints], [1, 'exited', 0, undefined]);
  });

  it("have their rows in an agent's trace", async () => {
    const agent = await Agent.connect();
    const points = [{ ...at(family, 'work'), expressions: ['name'] }];
    const answer = await agent.call('debug_trace', { program: family.dll, args: ['restart', '0'], points, launchKeys });
    assert.deepEqual([answer.state, answer.exitCode, answer.notReached], ['exited', 7, undefined]);
    assert.deepEqual(answer.rows[0].values, { name: '"last"' });
    assert.match(answer.rows[0].process, /^Family \(\d+\)$/);
    assert.match(answer.output, /^last works$/m);
  });

  const place = () => `${family.marker('work').path}:${family.marker('work').line}`;

  it('are traced with --children', async () => {
    const run = await sharpstep([
      'trace',
      family.dll,
      '--at',
      place(),
      '--print',
      'name',
      '--children',
      '--',
      'restart',
      '1',
    ]);
    assert.match(run.stdout, /^\n\[Family \(\d+\)\] {2}Family\.cs:\d+ .*\n {2}name = "last"\nlast works\n$/);
    assert.doesNotMatch(run.stderr, /sharpstep:/);
    assert.equal(run.process.exitCode, 7);
  });

  it('are named by a trace without the flag, even if the program ends at once', async () => {
    const run = new CommandRun(['trace', family.dll, '--at', place(), '--', 'leave']);
    const isNamed = await eventually(() => run.stderr.includes('add --children'));
    run.process.stdin.end();
    assert.ok(isNamed, run.stderr);
  });
});
