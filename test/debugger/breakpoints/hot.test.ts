// Each of these has millions of hits, which only a condition inside the program gets through.
import assert from 'node:assert/strict';
import { compile, debug, needsGuard, type Program, start } from '../../support';
import { needsFastConditions } from '../../support/aids';
import { allStops } from '../../support/hits';
import { killAdapter } from '../../support/processes';
import { attachTo, runUndebugged, undebuggedRun } from '../../support/undebugged';

const hot = () => compile('breakpoints/Hot');
const logged = ({ output }: Program) => output.console.match(/^(>|The condition).*/gm) ?? [];

describe('a hot breakpoint', () => {
  beforeEach(function () {
    needsFastConditions(this);
  });

  it('misses no hit of eight threads, under compacting collections', async () => {
    const program = await start(await hot(), {
      launch: { args: ['threads'] },
      breakAt: [
        { marker: 'counted', hitCondition: '%1000000', logMessage: '>$HITCOUNT' },
        { marker: 'tested', condition: 'item.Id == 500000 + item.Next.Id' },
      ],
    });
    const stops = await allStops(program, () => program.valueOf('i - 500000 == worker ? worker : -1'));
    const workers = Array.from({ length: 8 }, (_, worker) => worker);
    assert.deepEqual(stops.sort(), workers.map(String));
    assert.deepEqual(
      logged(program),
      workers.map((worker) => `>${worker + 1}000000`),
    );
    assert.equal(program.output.stdout, undebuggedRun(await hot(), ['threads']).stdout);
  });

  it("leaves the program's results, exceptions and stack traces as they were", async () => {
    const markers = ['static', 'float', 'field', 'fault', 'branch', 'finally', 'case', 'entry', 'stackalloc', 'call'];
    const program = await start(await hot(), {
      launch: { args: ['shapes'] },
      breakAt: markers.map((marker) => ({ marker, condition: 'i == 199997', logMessage: `>${marker}` })),
    });
    assert.equal(await program.runToEnd(), 0);
    assert.deepEqual(
      logged(program),
      markers.map((marker) => `>${marker}`),
    );
    assert.match(program.output.stdout, /at Shapes\.Run\(\) in .*Hot\.cs:line \d+/);
    assert.equal(program.output.stdout, undebuggedRun(await hot(), ['shapes']).stdout);
  });

  it('counts the hits of all instantiations together', async () => {
    const breakAt = { marker: 'generic', condition: 'round % 2 == 1', hitCondition: '1499999' };
    const program = await debug(await hot(), { launch: { args: ['shared'] }, breakAt });
    assert.deepEqual(await program.locals(), { round: '999999', item: '"text"' });
    assert.equal(await program.runToEnd(), 0);
  });

  it('is stepped over and stepped from, and stops where its condition throws', async () => {
    const program = await debug(await hot(), {
      launch: { args: ['steps'] },
      breakAt: ['first', { marker: 'add', condition: 'i == 400000 || item.Id == 7' }],
    });
    await program.stepOver();
    assert.deepEqual([program.marker, program.stopped.reason], ['add', 'breakpoint']);
    assert.equal(await program.valueOf('total'), '79999800000');
    await program.stepOver();
    assert.deepEqual([program.marker, await program.valueOf('total')], ['next', '80000200000']);
    await program.continue();
    assert.match(program.stopped.description ?? '', /could not be evaluated.*'item' is null/);
    assert.equal(await program.valueOf('i'), '999999');

    await program.setBreakpoints(['second', { marker: 'open', condition: 'i < 0' }]);
    await program.continue();
    await program.stepOver();
    assert.deepEqual([program.marker, program.stopped.reason], ['last', 'step']);
    await program.runToEnd();
    assert.equal(program.output.stdout, '499999500000 499999500000\n');
  });

  it('stays an ordinary one where its condition cannot run inside, and says why', async () => {
    const breakAt = { marker: 'add', condition: 'checked(i + 1) == 4400' };
    const program = await debug(await hot(), { launch: { args: ['steps'] }, breakAt });
    assert.equal(await program.valueOf('i'), '4399');
    assert.match(logged(program).join(), /^The condition "checked.*slow.*only the debugger computes 'i \+ 1'\.$/);
  });

  const spinning = { marker: 'spin', hitCondition: '%2000000', logMessage: '>passed' };
  const spins = (program: Program, more = 2) => {
    const wanted = logged(program).length + more;
    return program.waitUntil('millions of hits', () => logged(program).length >= wanted);
  };

  it('is paused and changed while threads spin through it', async () => {
    const program = await start(await hot(), { launch: { args: ['endless'] }, breakAt: spinning });
    await spins(program);
    await program.pause();
    await program.resume();
    await spins(program);
    await program.setBreakpoints({ marker: 'spin', condition: 'i % 3000000 == 0' });
    await program.nextStop();
    assert.equal(await program.valueOf('i % 3000000 == 0 && twice == 2 * i'), 'true');
  });

  it('is gone from a program that is detached from, or whose debugger is killed', async function () {
    needsGuard(this);
    // .NET 8 cannot be attached to while a thread loops without a call.
    const { pid, assertBeats } = await runUndebugged((await hot()).dll, ['endless', 'yielding']);
    for (const leave of [(program: Program) => program.end(), killAdapter, (program: Program) => program.end()]) {
      const program = await attachTo(pid, await hot(), [{ ...spinning, condition: 'i >= 0' }]);
      await spins(program);
      await leave(program);
      await assertBeats();
    }
  });
});
