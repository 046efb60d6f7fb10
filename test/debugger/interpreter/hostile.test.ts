import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debug, debugOnce, type Program, start, temporaryDirectory } from '../../support';
import { expandPatiently } from '../../support/survey';
import { undebuggedRun } from '../../support/undebugged';

const fixture = 'interpreter/Hostile';

/** Opens all but the lazy values, which run code because the user asks for that. Gives the names that it met. */
async function expandAll(program: Program, rows: Dap.Variable[], depth: number): Promise<string[]> {
  const names = rows.map(({ name }) => name);
  for (const row of depth === 0 ? [] : rows.filter(({ presentationHint }) => !presentationHint?.lazy)) {
    names.push(...(await expandAll(program, await expandPatiently(program, row), depth - 1)));
  }
  return names;
}

describe('getters that would harm the program', () => {
  async function assertUnharmed(program: Program, locals: Dap.Variable[], release?: string): Promise<void> {
    const names = await expandAll(program, locals, 3);
    for (const name of ['Next', 'Static', 'Taken', 'Looping', 'Recursing', 'Held', 'Plain', 'Exiting']) {
      assert.ok(names.includes(name), `${name} was not reached.`);
    }
    if (release) fs.writeFileSync(release, '');
    assert.equal(await program.runToEnd(), 0);
    assert.equal(program.output.stdout, undebuggedRun(await compile(fixture)).stdout);
  }

  it('leave its output as it is without a debugger, with every value expanded', async () => {
    const program = await debug(fixture, { breakAt: 'look' });
    await assertUnharmed(program, await program.localVariables());
  });

  it('do the same after a pause', async () => {
    const release = path.join(temporaryDirectory(), 'release');
    const program = await start(fixture, { launch: { args: [release] } });
    await program.waitForOutput('ready');
    await program.pause();
    const main = (await program.stack()).findIndex(({ source }) => source?.name === 'Hostile.cs');
    await assertUnharmed(program, await program.localVariables(main), release);
  });

  describe('in the variables view', () => {
    const program = debugOnce(fixture, { breakAt: 'look' });
    const rowsOf = async (name: string): Promise<Record<string, Dap.Variable>> => {
      const rows = await expandPatiently(program(), await program().variable(name));
      return Object.fromEntries(rows.map((row) => [row.name, row]));
    };

    it('give what a first call would, each time, and see their own writes', async () => {
      for (let round = 0; round < 2; round++) {
        const { Next, Twice, Shared, Initialises, Dequeued, Logged, Scribbled, count, log } = await rowsOf('counting');
        assert.deepEqual(
          [Next, Twice, Shared, Initialises, Dequeued, Logged, Scribbled, count, log].map(({ value }) => value),
          ['1', '3', '1', '1', '"first"', 'Count = 3', '99', '0', 'Count = 0'],
        );
      }
    });

    it('give a result that opens with the writes that made it', async () => {
      const { '[0]': first, '[2]': last } = await program().children('counting', 'Logged');
      assert.deepEqual([first, last], ['1', '3']);
    });

    it('take a lock that is free', async () => {
      const { Free, Left } = await rowsOf('locking');
      assert.deepEqual([Free.value, Left.value], ['1', '7']);
    });

    it('show what they throw', async () => {
      const { Plain, Twice } = await rowsOf('throwing');
      assert.equal(Plain.value, '<throws System.InvalidOperationException: not now>');
      assert.equal(Twice.value, '<throws Throwing.Evasive>');
    });

    const reasons: Record<string, Record<string, RegExp>> = {
      endless: {
        Looping: /too many steps/,
        Swallowing: /too many steps/,
        Recursing: /nest too deeply/,
        Hoarding: /too much memory/,
        Stacking: /too much memory/,
        Wild: /memory/,
      },
      locking: {
        Held: /a lock that another thread holds/,
        HeldHashed: /a lock that another thread holds/,
        HeldPulsed: /a lock that another thread holds/,
        Orphaned: /a lock that another thread holds/,
        HeldModern: /a lock that another thread holds/,
        Reading: /waits for another thread/,
        Waiting: /waits for another thread/,
        Sleeping: /for time to pass/,
        Awaiting: /waits for another thread/,
      },
      outward: {
        Native: /native code \(Outward\.getpid\)/,
        Now: /the time/,
        Random: /random numbers/,
        Identity: /a hash code/,
        Printing: /native code/,
        Exiting: /native code/,
        Failing: /native code|the runtime/,
        Starting: /native code|the runtime/,
      },
    };
    for (const [name, getters] of Object.entries(reasons)) {
      it(`are lazy where they cannot be finished, and say why: ${name}`, async () => {
        const rows = await rowsOf(name);
        for (const [getter, reason] of Object.entries(getters)) {
          assert.match(rows[getter].value, reason, `${getter} shows ${rows[getter].value}`);
          assert.equal(rows[getter].presentationHint?.lazy, true, getter);
        }
      });
    }
  });
});
