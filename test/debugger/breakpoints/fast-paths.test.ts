import assert from 'node:assert/strict';
import { start } from '../../support';

const messages = {
  recurse: '{depth} {twice} {name.Length}',
  grow: '{room.Length} {half}',
  catch: '{before} {error.HResult}',
  finally: '{before} {code}',
  pass: '{wide.A} {wide.D} {counter}',
  generic: '{item}',
  'runtime-type': '{shape.Size + 1} {shape.Corners * 2}',
  'shared-body': '{items.Count} {$"{items is Array}"} {typeof(T).Name}',
  branches: '{square?.Size ?? -1} {$"{square is { Size: > 1 }}"} {"is " + (square == null ? "none" : "one")}',
  lambda: '{seed} {next}',
  await: '{seed} {kept}',
};

const marked = (text: string) => text.match(/^>.*/gm) ?? [];

describe('lines that are not waited for', () => {
  it("come exactly between the program's own, and all before its end", async () => {
    const program = await start('breakpoints/Chatter', { breakAt: [{ marker: 'turn', logMessage: 'log {i}' }] });
    assert.equal(await program.runToEnd(), 0);
    const expected = Array.from({ length: 700 }, (_, i) =>
      Object.entries({ log: true, out: i % 7 === 3 && i < 300, error: i % 31 === 5 && i < 300, trace: i % 50 === 1 })
        .filter(([, isPrinted]) => isPrinted)
        .map(([kind]) => `${kind} ${i}`),
    );
    const all = program.events('output').map(({ output }) => output);
    const lines = all.join('').match(/(log|out|error|trace) \d+|The program exited/g) ?? [];
    // The two streams are separate pipes, which have no order among themselves.
    const without = (kind: string, list: string[]) => list.filter((line) => !line.startsWith(kind));
    for (const kind of ['out', 'error'])
      assert.deepEqual(without(kind, lines), without(kind, [...expected.flat(), 'The program exited']));
  });
});

describe('variables at repeated hits', () => {
  for (const off of ['', 'all']) {
    it(`are what the program has, with the fast paths ${off ? 'off' : 'on'}`, async () => {
      const program = await start('breakpoints/Homes', {
        breakAt: Object.entries(messages).map(([marker, text]) => ({ marker, logMessage: `>${text}` })),
        adapter: { env: { SHARPSTEP_FAST_PATHS_OFF: off } },
      });
      assert.equal(await program.runToEnd(), 0);
      assert.equal(marked(program.output.stdout).length, 70);
      assert.deepEqual(marked(program.output.console), marked(program.output.stdout));
    });
  }
});
