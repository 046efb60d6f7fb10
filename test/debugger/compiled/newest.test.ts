import assert from 'node:assert/strict';
import { debugOnce, runtimeMajor } from '../../support';

describe('the newest C#', () => {
  const program = debugOnce('compiled/Newest', { breakAt: 'stop' });

  async function assertShown(cases: [expression: string, shown: string][]): Promise<void> {
    const shown: [string, string][] = [];
    for (const [expression] of cases) {
      shown.push([
        expression,
        await program()
          .evaluate(expression, { context: 'repl' })
          .then(({ result }) => result, String),
      ]);
    }
    assert.deepEqual(shown, cases);
  }

  it('is taken on every runtime, where an expression needs it', () =>
    assertShown([
      ['((List<int>)[with(capacity: 40), .. numbers]).Capacity', '40'],
      ['HashSet<string> names = [with(StringComparer.OrdinalIgnoreCase), "a", "A"]; names.Count', '1'],
      [
        'var sum = 0; outer: foreach (var a in numbers) foreach (var b in numbers) { if (b == 1) continue outer; sum += b; } sum',
        '9',
      ],
      ['nameof(List<>)', '"List"'],
      ['numbers?[0] = 7; numbers[0]', '7'],
    ]));

  describe('in a program that uses it', () => {
    before(function () {
      if (runtimeMajor < 11) this.skip();
    });

    it('shows a union as what it holds', async () => {
      const { pet, none, maybe, owner } = await program().locals();
      const rex = 'Dog { Name = "Rex" }';
      assert.deepEqual([pet, none, maybe, owner], [rex, 'null', 'Cat { Lives = 9 }', `Owner { Pet = ${rex} }`]);
      assert.deepEqual(await program().children('pet'), { Value: rex });
    });

    it('matches and converts unions as the compiler does', () =>
      assertShown([
        ['pet is Dog', 'true'],
        ['pet is Cat', 'false'],
        ['none is null', 'true'],
        ['maybe is Cat { Lives: 9 }', 'true'],
        ['owner is { Pet: Dog { Name: "Rex" } }', 'true'],
        ['pets[1] switch { Cat cat => cat.Lives, Dog => 1 }', '3'],
        ['Vet.Treat(pet)', '"pet"'],
        ['Vet.Treat(new Cat(1))', '"pet"'],
        ['(Pet)new Cat(2)', 'Cat { Lives = 2 }'],
        ['none = new Cat(4)', 'Cat { Lives = 4 }'],
        ['none.Value', 'Cat { Lives = 4 }'],
      ]));

    it('knows closed classes and extension indexers', () =>
      assertShown([
        ['gate switch { Shut => 0, Open open => open.Percent }', '50'],
        ['sequence[1]', '2'],
        ['pet.Legs', '4'],
      ]));
  });
});
