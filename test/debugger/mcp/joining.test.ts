import assert from 'node:assert/strict';
import { initialize } from '../../../adapter/client/start-up';
import { compile, debug, eventually, isRunning } from '../../support';
import { Agent, at } from '../../support/agent';
import { Program } from '../../support/program';

describe('an agent and a person', () => {
  it("meet at the person's stop", async () => {
    const agent = await Agent.connect();
    const person = await debug('mcp/Invoice', { breakAt: 'price', client: { clientName: 'The editor' } });
    const { joinable } = await agent.call('debug_status');
    assert.deepEqual(
      joinable.map(({ processId = 0 }) => processId),
      [person.pid],
    );
    const { processes } = await agent.call('debug_processes', { filter: 'Invoice.dll' });
    assert.equal(processes.find(({ processId = 0 }) => processId === person.pid).isShared, true);

    const stop = await agent.call('debug_attach', { processId: person.pid });
    assert.deepEqual([stop.location.line, stop.sharedWith], [person.line, ['The editor']]);
    await agent.call('debug_step_over');
    await person.nextStop();
    assert.equal(person.marker, 'add');
    assert.match(person.output.console, /An agent \(sharpstep-tests\) has joined.*\n.* steps over\./);

    // The agent does not move on from a stop that the person has made, before it has been shown that.
    await person.stepOver();
    assert.ok(await eventually(async () => (await agent.call('debug_status')).location?.line === person.line));
    await agent.call('debug_set_breakpoint', at(person.fixture, 'print'));
    assert.match(await agent.refusal('debug_restart'), /attached/);
    assert.equal((await agent.call('debug_disconnect')).state, 'detached');
    await person.waitForOutput('has left');
    await person.setBreakpoints([]);
    assert.equal(await person.runToEnd(), 3);
  });

  it("meet at the agent's, and the person can run the program on and keep it", async () => {
    const [agent, parrot] = await Promise.all([Agent.connect(), compile('mcp/Parrot')]);
    await agent.call('debug_launch', { program: parrot.dll, stopAtEntry: true });
    const [{ processId }] = (await agent.call('debug_status')).sessions;
    const person = new Program(parrot);
    await (await initialize(person.client, {})).start('attach', { processId }, () => Promise.resolve());
    assert.equal((await person.nextStop()).reason, 'entry');
    await person.resume();
    assert.ok(await eventually(async () => (await agent.call('debug_status')).state === 'running'));

    await agent.client.close();
    await person.waitForOutput('has left');
    await person.client.request('sharpstep/input', { text: 'still here\n' });
    await person.waitForOutput('you said still here');
    await person.client.close();
    assert.ok(await eventually(() => !isRunning(processId)));
  });
});
