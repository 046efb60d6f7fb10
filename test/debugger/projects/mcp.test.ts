import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { eventually, newProject } from '../../support';
import { Agent } from '../../support/agent';

const tests = `public class VatTests
{
    [Fact]
    public void AddsVat()
    {
        var gross = Vat.Add(199);
        Assert.Equal(239, gross);
    }

    [Fact]
    public void LeavesZero() => Assert.Equal(0, Vat.Add(0));

    [Theory, InlineData(150, 180), InlineData(250, 300), InlineData(100, 120)]
    public void Rounds(int net, int gross) => Assert.Equal(gross, Vat.Add(net));
}

static class Vat
{
    public static int Add(int net)
    {
        var tax = net / 100 * 20;
        if (net % 100 == 0) return net + tax;
        return net + tax + net % 100 / 100;
    }
}`;

describe('an agent with a project', () => {
  it('finds why an xUnit test fails in two calls, and hears of the build', async () => {
    const projectPath = await newProject('xunit', 'Shop.Tests');
    fs.writeFileSync(path.join(projectPath, 'UnitTest1.cs'), tests);
    const agent = await Agent.connect();
    const progress: unknown[] = [];
    const stop = await agent.call(
      'debug_launch_test',
      { projectPath, filter: 'AddsVat|LeavesZero' },
      { onprogress: ({ message }) => progress.push(message) },
    );
    assert.equal(progress[0], 'Building Shop.Tests.csproj');
    assert.deepEqual([stop.reason, stop.location.line], ['exception', 7]);
    assert.match(stop.exception.message, /Expected: 239\s+Actual: +219/);

    const points = [{ sourceFile: 'UnitTest1.cs', line: 22 }];
    const { rows, tests: summary } = await agent.call('debug_trace', { projectPath, filter: 'AddsVat', points });
    assert.deepEqual(rows, [{ at: 'UnitTest1.cs:22', values: { net: '199', tax: '20' } }]);
    assert.deepEqual([summary.passed, summary.failures[0].name], [0, 'VatTests.AddsVat']);

    const end = await agent.call('debug_continue');
    assert.deepEqual([end.state, end.exitCode, end.tests.passed, end.tests.failed], ['exited', 1, 1, 1]);
    assert.doesNotMatch(end.output, /Expected: 239|Passed VatTests/);

    // The runner has not reported the test that the program is stopped in.
    await agent.call('debug_restart', { sessionId: stop.sessionId });
    const { tests: cutShort } = await agent.call('debug_disconnect');
    assert.equal(cutShort.failed, 1);
    assert.match(cutShort.unfinished, /cut short/);

    const recorded = await agent.call('debug_record', { projectPath, filter: 'Rounds', timeoutMs: 600_000 });
    assert.match(recorded.onlyFailing.join(), /^Vat.Add at .*UnitTest1.cs:23 \(run by 2 failing\)$/);
    const failing = recorded.calls.indexOf('[failed] VatTests.Rounds(net: 150, gross: 180) threw EqualException');
    assert.equal(recorded.calls[failing + 1], '  Vat.Add(net: 150) → 170');
    const { failures } = recorded.tests;
    assert.deepEqual([failures.length, failures[0].name, failures[0].failedRows], [1, 'VatTests.Rounds', 2]);
    assert.match(failures[0].at, /UnitTest1.cs:14$/);
  });

  it('hears that a slow build goes on, and rebuilds at a restart', async () => {
    const projectPath = await newProject('console', 'Slow');
    const write = (text: string) =>
      fs.writeFileSync(path.join(projectPath, 'Program.cs'), `var word = "${text}";\nConsole.ReadLine();`);
    write('old');
    const agent = await Agent.connect({ flags: ['--call-limit', '0.001'] });
    const breakpoints = [{ sourceFile: 'Program.cs', line: 2 }];
    const early = await agent.call('debug_launch', { projectPath, breakpoints, timeoutMs: 1 });
    assert.equal(early.state, 'building');
    const wordAt = ({ locals }: { locals: { value: string }[] }) => locals.at(-1)?.value;
    assert.equal(wordAt(await agent.call('debug_continue', { timeoutMs: 150_000 })), '"old"');
    write('new');
    assert.equal(wordAt(await agent.call('debug_restart')), '"new"');
  });

  it("can cancel a build, and gets the compiler's errors from one that fails", async () => {
    const projectPath = await newProject('console', 'Broken');
    fs.writeFileSync(path.join(projectPath, 'Program.cs'), 'Console.WriteLine(missing);');
    const agent = await Agent.connect();
    const cancellation = new AbortController();
    const options = { signal: cancellation.signal, onprogress: () => cancellation.abort() };
    await assert.rejects(agent.call('debug_launch', { projectPath }, options), /abort/i);
    assert.ok(await eventually(() => agent.processes.length === 0));
    assert.match(await agent.refusal('debug_launch', { projectPath }), /Program.cs\(1,19\).*CS0103/);
  });
});
