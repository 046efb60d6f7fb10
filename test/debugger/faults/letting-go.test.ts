// Threads are in the middle of passing a breakpoint, or of sending an event, whenever the debugger leaves, or the program ends.
import assert from 'node:assert/strict';
import { compile, eventually, isGuarded, needsGuard, type Program, start } from '../../support';
import { killAdapter } from '../../support/processes';
import { attachTo, runUndebugged } from '../../support/undebugged';

const rounds = Number(process.env.SHARPSTEP_TEST_ROUNDS ?? 3);
const timeout = 180_000 + rounds * 10_000;

const logpoint = { marker: 'pass', logMessage: 'passed {worker}' };
// The line that is logged shows that the threads have come.
const passings = [
  [logpoint],
  [
    { marker: 'pass', condition: 'worker < 0' },
    { ...logpoint, marker: 'count', hitCondition: '40' },
  ],
];

describe('a busy program that is left', () => {
  async function eachRound(leave: (program: Program) => Promise<void>) {
    const fixture = await compile('faults/Crowded');
    const { pid, assertBeats } = await runUndebugged(fixture.dll, ['beat']);
    for (let round = 0; round < rounds; round++) {
      const program = await attachTo(pid, fixture, passings[round % 2]);
      assert.ok(await eventually(() => program.output.console.includes('passed')));
      await leave(program);
      await assertBeats();
    }
  }

  it('runs on after a detach', () => eachRound((program) => program.end())).timeout(timeout);

  it('goes on serving requests after a detach', async () => {
    const fixture = await compile('faults/Served', { aspNet: true });
    const { pid, assertBeats } = await runUndebugged(fixture.dll, []);
    for (let round = 0; round < rounds; round++) {
      const program = await attachTo(pid, fixture, {
        marker: 'handler',
        logMessage: 'passed {id}',
        hitCondition: '20',
      });
      await program.waitForOutput('passed');
      await program.end();
      await assertBeats();
    }
  }).timeout(timeout);

  it('runs on when its adapter is killed', function () {
    needsGuard(this);
    return eachRound(killAdapter);
  }).timeout(timeout);
});

describe('a line that reads a static, and that sixteen threads crowd', () => {
  it('is passed without harm, also as its logpoint comes and goes', async () => {
    const program = await start('faults/Crowded', { launch: { args: ['beat'] } });
    const count = (text: string, word: string) => text.split(word).length;
    for (let round = 0; round < rounds; round++) {
      await program.setBreakpoints(logpoint);
      await program.waitUntil('hits', () => count(program.output.console, 'passed') > 250 * (round + 1));
      await program.setBreakpoints([]);
      const beats = count(program.output.stdout, 'beat');
      await program.waitUntil('beats', () => count(program.output.stdout, 'beat') > beats + 1);
    }
  }).timeout(timeout);
});

describe('a program that ends while its background threads pass a logpoint', () => {
  it('ends with its own exit code, after its handlers have been debugged', async () => {
    for (let round = 0; round < rounds; round++) {
      const program = await start('faults/Crowded', {
        breakAt: [logpoint, { marker: 'farewell', logMessage: 'in the handler' }],
        launch: { args: [['return', 'exit', 'foreground'][round % 3]] },
      });
      assert.equal(await program.runToEnd(), 7);
      assert.equal(program.output.stdout, 'farewell\n');
      assert.match(program.output.console, /in the handler/);
      await program.end();
    }
  }).timeout(timeout);
});

for (const kind of ['throw', 'log', 'load', 'log and load']) {
  describe(`a program whose background threads ${kind} all the time`, () => {
    // The runtime reports throws in the user's code for the one, and all throws for the other, which admits none here.
    const filtersOf = (round: number) => [
      round % 2 ? { filterId: 'all', condition: 'System.FormatException' } : { filterId: 'user-unhandled' },
    ];

    it('ends with its own exit code', async () => {
      for (let round = 0; round < rounds; round++) {
        const launch = { args: [kind, 'end'] };
        const program = await start('faults/Reporting', { launch, exceptionFilters: filtersOf(round) });
        assert.equal(await program.runToEnd(), 7);
        await program.end();
      }
    }).timeout(timeout);

    it('runs on after a detach, and when its adapter is killed', async () => {
      const fixture = await compile('faults/Reporting');
      // Loaded assemblies pile up and slow each attach, so a long run takes a new program now and then.
      for (let done = 0; done < rounds; done += 4) {
        const { pid, assertBeats } = await runUndebugged(fixture.dll, [kind, 'beat']);
        for (let round = 0; round < 4; round++) {
          const program = await attachTo(pid, fixture, []);
          await program.client.request('setExceptionBreakpoints', { filters: [], filterOptions: filtersOf(round) });
          await assertBeats();
          await (round < 2 || !isGuarded ? program.end() : killAdapter(program));
          await assertBeats();
        }
        process.kill(pid, 'SIGKILL');
      }
    }).timeout(timeout);
  });
}
