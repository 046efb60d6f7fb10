import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debugOnce, type Fixture, temporaryDirectory } from '../../support';

async function withLibraries(): Promise<Fixture> {
  const [kit, old] = [
    await compile('compiled/Kit', { library: true }),
    await compile('compiled/OldKit', { library: true }),
  ];
  const fixture = await compile('compiled/Names', {
    references: [kit],
    extraArguments: [`/reference:Legacy=${old.dll}`],
  });
  const directory = temporaryDirectory();
  for (const each of [old, fixture]) fs.cpSync(each.directory, directory, { recursive: true });
  return { ...fixture, directory, dll: path.join(directory, path.basename(fixture.dll)) };
}

/** The reader answers a hover, and only the compiler takes a `switch`. */
const IN_BOTH: [expression: string, shown: string][] = [
  ['store.Items.Count', '2'],
  ['store.Branch.Items[1]', '2'],
  ['store?.Branch?.Keeper.badge.Number', '7'],
  ['store.floors.Length', '3'],
  ['store.town', '"Rye"'],
  ['store.Opened', '9'],
  ['store.Describe(2)', '"Rye2"'],
  ['stores[1].Items', '"gum"'],
  ['list[1]', '4'],
  ['sequence.Count + 1', '4'],
  ['table.ElementAt(0).Key.Items', '"gum"'],
  ['new System.Collections.Generic.ICollectionDebugView<int>((List<int>)list).Items[0]', '3'],
  ['steps.limit + 1', '4'],
  ['stores[1] is Store && stores[1].Branch != null', 'false'],
  ['shape.Name', '"square"'],
  ['Legacy::Kit.Part.Id', '1'],
  ['Legacy.Kit.Part.Id', '1'],
  ['OldKit::Part.Id + OldKit.Part.Id', '2'],
  ['Kit.Part.Id + global::Kit.Part.Id', '4'],
  ['Saw.Teeth', '24'],
  ['cursor', '0x0000000000001230'],
  ['hook', '0x0000000000004560'],
  ['Slot<string>.Start', '0x0000000000007890'],
  ['vector[3]', '4'],
  ['lanes.Speeds[1] + lanes.After', '78.5'],
];

/** For the console, in order. */
const COMPILED: [typed: string, shown: string | RegExp][] = [
  ['store.Items.Count()', '2'],
  ['list.Sum()', '7'],
  ['Enumerable.Range(0, 2).Sum(index => store.Items[index])', '3'],
  ['stores.Take(1).Sum(each => each.Branch == null ? 0 : 1)', '1'],
  ['none?.Branch?.ToString().Count()', 'null'],
  ['stores.Sum(each => each.Items.Count())', /CS1061: 'IStore' does not contain a definition for 'Items'/],
  ['store.Itmes.Count()', /CS1061/],
  ['store.Keeper.badge.Number++; store.Keeper.badge.Number', '8'],
  ['shape.Name.Count()', '6'],
  ['var other = shape; 0', '0'],
  ['(other switch { var same => same }).Letters()', '6'],
  ['twice(4) + negate(1)', '7'],
  ['var number = 1; bump(ref number); number', '2'],
  ['var again = twice; again == twice', 'true'],
  ['again(5)', '10'],
  ['(vector + vector)[2]', '6'],
  ['Vector.Sum(vector * 2) == Vector<int>.Count * (Vector<int>.Count + 1)', 'true'],
];

describe('the names that expressions know', () => {
  const program = debugOnce(withLibraries, { breakAt: ['main', 'in-interface', 'in-base', 'returning', 'caught'] });
  const evaluate = async (text: string, context: string): Promise<string> =>
    (await program().evaluate(text, { context })).result;

  for (const [expression, shown] of IN_BOTH) {
    it(`are the same for the reader and the compiler in ${expression}`, async () => {
      const given = [await evaluate(expression, 'hover'), await evaluate(`0 switch { _ => ${expression} }`, 'watch')];
      assert.deepEqual(given, [shown, shown]);
    });
  }

  for (const [typed, shown] of COMPILED) {
    it(`let the console take ${typed}`, async () => {
      if (typeof shown === 'string') assert.equal(await evaluate(typed, 'repl'), shown);
      else await assert.rejects(evaluate(typed, 'repl'), shown);
    });
  }

  it('include vectors and function pointers, which Locals shows', async () => {
    await program().waitForOutput('\n');
    const [, count, text] = /^(\d+) (.*)/.exec(program().output.stdout) ?? [];
    assert.equal(await evaluate('Vector<int>.Count', 'hover'), count);
    assert.equal((await program().variable('vector')).value, text);
    assert.equal((await program().variable('negate')).type, 'delegate* unmanaged<int, int>');
  });

  it('include the members of `this`, $ReturnValue and $exception by their runtime types', async () => {
    await program().continueTo('in-interface');
    assert.equal(await program().valueOf('Name.Count()'), '6');
    await program().continueTo('in-base');
    assert.equal(await program().valueOf('Items.Sum() + this.Items.Sum()'), '6');
    await program().continueTo('returning');
    await program().stepOver();
    assert.equal(await program().valueOf('$ReturnValue.Items.Sum()'), '3');
    await program().continueTo('caught');
    assert.equal(await program().valueOf('$exception.Codes.Sum()'), '9');
  });
});
