import assert from 'node:assert/strict';
import { compile } from '../../support';
import { Agent, at } from '../../support/agent';

describe('what an agent passes', () => {
  it('runs no code in the program without allowSideEffects', async () => {
    const [agent, counter] = await Promise.all([Agent.connect(), compile('mcp/Counter')]);
    const program = counter.dll;
    const point = { ...at(counter, 'round'), condition: 'Counter.Bump()' };
    const traced = await agent.call('debug_trace', { program, points: [point] });
    assert.deepEqual([traced.rows.length, traced.output.slice(0, 11)], [2, '01 bumps 0\n']);
    assert.match(
      (await agent.call('debug_trace', { program, points: [point], allowSideEffects: true })).output,
      /bumps 2/,
    );

    const breakpoints = [{ ...point, logMessage: '{Counter.Bump()} {folder.Exists}' }, at(counter, 'print')];
    const launchKeys = { expressionEvaluationOptions: { allowImplicitFuncEval: true } };
    await agent.call('debug_launch', { program, breakpoints, launchKeys });
    const { variables } = await agent.call('debug_variables', { depth: 3 });
    assert.doesNotMatch(JSON.stringify(variables), /EqualityContract/);
    const { values } = await agent.call('debug_evaluate', {
      expressions: ['Counter.Bumps = 7', 'folder.Exists', 'Counter.Bumps'],
    });
    assert.match(values[0].error, /assign in debug_evaluate with allowSideEffects: true\.$/);
    assert.match(values[1].error, /allowSideEffects/);
    assert.deepEqual(values[2], { expression: 'Counter.Bumps', value: '0', type: 'int' });
    assert.equal((await agent.call('debug_remove_breakpoint', { all: true })).removed.length, 2);
  });
});

describe('an agent with a web app', () => {
  const secrets = /swordfish|opaque|crumb/;
  const headers = { Authorization: 'Custom opaque', Cookie: 'sid=crumb' };

  async function launch(flags: string[] = []) {
    const [agent, vault] = await Promise.all([Agent.connect({ flags }), compile('mcp/Vault', { aspNet: true })]);
    const breakpoints = ['handle', 'sync', 'async'].map((marker) => at(vault, marker));
    const args = ['--urls', 'http://127.0.0.1:0'];
    const ready = await agent.call('debug_launch', {
      program: vault.dll,
      args,
      breakpoints,
      untilListening: true,
      timeoutMs: 600_000,
    });
    assert.equal(ready.state, 'running');
    const stopIn = async (route: string, [address] = ready.listening) => {
      const status = fetch(`${address}/${route}`, { headers }).then(
        (response) => response.status,
        () => 0,
      );
      return { stop: await agent.call('debug_continue', { timeoutMs: 600_000 }), status };
    };
    return { agent, stopIn };
  }

  it('is shown no credential, can still compare one, and is told when a step leaves its handler', async () => {
    const { agent, stopIn } = await launch();
    const { stop } = await stopIn('orders');
    const expressions = [
      'request.Headers.Authorization',
      'request.Headers["Cookie"].ToString()',
      'headers',
      'request.Cookies["sid"]',
    ];
    const answers = [
      stop,
      await agent.call('debug_variables', { path: 'headers', depth: 4 }),
      await agent.call('debug_variables', { path: 'request.Headers', depth: 3, count: 200 }),
      await agent.call('debug_evaluate', { expressions, allowSideEffects: true }),
      await agent.call('debug_output', { offset: 0 }),
    ];
    for (const answer of answers.map((one) => JSON.stringify(one))) {
      assert.doesNotMatch(answer, secrets);
      assert.match(answer, /\[hidden\]/);
    }
    const measures = ['connection.Length', 'connection.Contains("sword")'];
    const { values } = await agent.call('debug_evaluate', { expressions: measures });
    assert.deepEqual(
      values.map(({ value = '' }) => value),
      ['36', 'true'],
    );

    let step = stop;
    while (step.state === 'stopped') step = await agent.call('debug_step_over', { timeoutMs: 600_000 });
    assert.match(step.description, /has returned from your code/);
  });

  it('is shown them with --show-secrets, is told of a step that is lost, and restarts the app', async () => {
    const { agent, stopIn } = await launch(['--show-secrets']);
    await agent.call('debug_set_exception_breakpoints', { filters: [] });
    for (const route of ['sync', 'async']) {
      const { status } = await stopIn(route);
      const lost = await agent.call('debug_step_over', { timeoutMs: 600_000 });
      assert.deepEqual([lost.state, await status], ['running', 500]);
      assert.match(lost.description, /step is lost/);
      // The step is still armed, and would end in the next request that its thread serves.
      await agent.call('debug_pause');
      await agent.call('debug_continue', { timeoutMs: 0 });
    }

    const before = (await agent.call('debug_status')).sessions;
    const { listening, sessionId } = await agent.call('debug_restart', { timeoutMs: 600_000 });
    const { stop } = await stopIn('orders', listening);
    assert.match(JSON.stringify(stop.locals), /swordfish/);
    const { sessions } = await agent.call('debug_status');
    assert.deepEqual([sessions.length, sessionId], [1, before[0].sessionId]);
    assert.notEqual(sessions[0].processId, before[0].processId);
  });
});
