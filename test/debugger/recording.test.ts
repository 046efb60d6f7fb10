import assert from 'node:assert/strict';
import { callTree } from '../../adapter/client/call-tree';
import { compile, debug, sharpstep } from '../support';
import { Agent } from '../support/agent';
import { isOn, withUnixLines } from '../support/platforms';

// On arm64, nothing tells at a method's end where its caller wants a large struct.
const wide = isOn('arm64') ? '<unreadable>' : '(7, 8, "c")';

const tree = `Program.Main(args: [])
  new Cart(owner: "ann") ⇒ this = Cart { owner = "ann", prices = [] }
  Cart.Add(price: 3) ⇒ this = Cart { owner = "ann", prices = [9] }
    Math2.Twice(number: 3) → 6
  Cart.Add(price: 4) ⇒ this = Cart { owner = "ann", prices = [9, 11] }
    Math2.Twice(number: 4) → 8
  Math2.Half(number: 1) → 0.5 ×3
  Math2.Factorial(n: 3) → 6
    Math2.Factorial(n: 2) → 2
      Math2.Factorial(n: 1) → 1
  Math2.TryParse(text: "7") → true ⇒ number = 7
  Math2.First(items: ["a", "b"]) → "a"
  Math2.First(items: [2.5]) → 2.5
  Math2.Positive(number: 1) → true
  Structs.Price(count: 2) → 2.50
  Structs.Mixed(n: 1) → (1.5, 1)
  Structs.Maybe(n: 5) → 5
  Structs.Point(x: 1.5) → (1.5, -1.5)
  Structs.Wide(n: 7) → ${wide}
  Failing.Outer() caught FormatException → "after"
    Failing.Middle() threw FormatException
      Failing.Inner() threw FormatException: no digits
      Failing.Note(where: "finally") → "finally"
    Failing.Note(where: "catch") → "catch"
    Failing.Note(where: "after") → "after"
  Sequences.Evens(last: 4) yielded [0, 2, 4]
    Math2.Twice(number: 0) → 0
    Math2.Twice(number: 1) → 2
    Math2.Twice(number: 2) → 4
  Sequences.Later() yielded [1, 2]
  Waiting.Ready(n: 4) → 5
  Waiting.Both() caught ArgumentException → 2
    Waiting.After(n: 1) → 2
      Math2.Twice(number: 1) → 2
    Waiting.Relay(n: -1) threw ArgumentException
      Waiting.After(n: -1) threw ArgumentException: negative`.split('\n');

describe('a recording', () => {
  it('has each call with its values, and the lines that ran, for an agent and in a terminal alike', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('Recorded')]);
    const { calls, lines, state, more } = await agent.call('debug_record', {
      program: fixture.dll,
      timeoutMs: 600_000,
    });
    assert.deepEqual([state, more], ['exited', undefined]);
    assert.deepEqual(calls, tree);
    const [taken, notTaken] = ['taken', 'not-taken'].map((marker) => fixture.marker(marker).line);
    assert.match(lines[0], new RegExp(`Recorded.cs: 1-${taken}, (?!${notTaken})`));

    const { stdout } = await sharpstep(['trace', fixture.dll, '--calls']);
    assert.deepEqual(withUnixLines(stdout).split('\n\n')[0].split('\n'), calls);
  });

  it('can be narrowed, stops watching a method that is called very often, and says what it left out', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('Recorded')]);
    const { calls, more } = await agent.call('debug_record', {
      ...{ program: fixture.dll, args: ['10000000'], timeoutMs: 600_000 },
      ...{ include: ['Math2.Spin', 'Twice', 'Nowhere.cs'], maxCalls: 106 },
    });
    assert.deepEqual(calls.slice(6, 8), ['Math2.Spin(rounds: 10000000)', '  Math2.Twice(number: 0) → 0']);
    assert.deepEqual([calls.at(-6), calls.at(-1)], ['  … 80 calls of Math2.Twice', '  Math2.Twice(number: 99) → 198']);
    assert.match(
      more,
      /is named Nowhere.cs\. Not watched after 106 calls: Math2.Twice\..* 80 of 107 calls are not shown/,
    );
  });

  it('can start at a stop, and be read at the next', async () => {
    const program = await debug('Recorded', { breakAt: ['called', 'taken'] });
    await program.client.request('sharpstep/record', {});
    await program.continue();
    const recording = await program.client.request('sharpstep/recording', {});
    assert.deepEqual(callTree(recording).lines, ['Math2.Positive(number: 1) had not returned']);
  });
});
