import assert from 'node:assert/strict';
import { debug, debugOnce } from '../../support';

/** What a hover shows for each expression, or the message that it fails with. */
const CASES: Record<string, [expression: string, shown: string | RegExp][]> = {
  names: [
    ['@class + größe', '11'],
    ['shadowed', '2'],
    ['this.shadowed', '1'],
    ['served', '11'],
    ['number', '7'],
    ['city', '"Oslo"'],
    ['Tax * Few', '0.60'],
    ['Dozen', '12'],
    ['Color', 'Green'],
    ['Color.Red', 'Red'],
    ['Goods.Color.Green == color', 'true'],
    ['Stock.Units.Dozen', '12'],
    ['global::Shop.Store.city', '"Oslo"'],
    ['System.Int32.MaxValue', '2147483647'],
    ['Math.PI', '3.141592653589793'],
    ['DayOfWeek.Friday', 'Friday'],
    ['Shelf<int>.Made', '5'],
    ['Shelf<int>.Label.Text', '"shelf"'],
    ['default(T) == null && tag is T', 'true'],
    ['(object)prices is Prices', 'true'],
    ['nameof(pet.Friend)', '"Friend"'],
    ['alias', '20'],
    ['missing', /The name 'missing' does not exist/],
    ['missing.Length', /The name 'missing' does not exist/],
    ['(Missing)pet', /No loaded type is named 'Missing'/],
    ['Pet', /'Pet' is a type/],
    ['pet.Greet', /is a method/],
    ['Pet.Legs', /needs an instance/],
  ],
  members: [
    ['pet.secret', '1'],
    ['pet.name', '"Rex"'],
    ['pet.Legs', '4'],
    ['((Dog)pet).Legs', '"four"'],
    ['thing.Legs', '"four"'],
    ['pet.age', '3'],
    ['pet.Age', '21'],
    ['pet.Sound', '"woof"'],
    ['pet.Friend.Sound', '"..."'],
    ['named.Name', '"Rex"'],
    ['base.Kind', '"counter"'],
    ['shelf.Item', '9'],
    ['anonymous.Total', '3'],
    ['row.Name.First + row.Item2.Last', '"AdaKing"'],
    ['wide.i + wide.Item8', '17'],
    ['ranges[0].High', '9'],
    ['(((int X, int Y))ranges[0]).Y', '9'],
    ['some.HasValue && some.Value == 5', 'true'],
    ['none.GetValueOrDefault(4)', '4'],
    ['none.Value', /throws System.InvalidOperationException/],
    ['nobody.Legs', /NullReferenceException: 'nobody' is null/],
    ['pet.Wings', /Dog has no member named 'Wings'/],
  ],
  counts: [
    ['text.Length', '5'],
    ['grid.Length', '6'],
    ['span.Length', '2'],
    ['list.Count', '2'],
    ['view.Count', '2'],
    ['numbersAsList.Count', '3'],
    ['prices.Count', '2'],
    ['set.Count', '3'],
    ['queue.Count + stack.Count', '3'],
    ['sorted.Count', '1'],
    ['concurrent.Count', '3'],
    ['immutable.Length', '2'],
    ['builder.Length', '8'],
  ],
  indexing: [
    ['numbers[1L] + numbers[^1] + numbers[last]', '80'],
    ['grid[1, 2]', '6'],
    ['offset[6, -1]', '9'],
    ['jagged[1][0]', '2'],
    ['text[1]', "233 'é'"],
    ['word[^1]', "100 'd'"],
    ['three[^1]', '7'],
    ['span[0]', '20'],
    ['list[^1] + view[0]', '"ba"'],
    ['prices["tea"]', '1.50'],
    ['numbers[3]', /IndexOutOfRangeException: the index is 3 and the length is 3/],
    ['grid[0, 3]', /IndexOutOfRangeException/],
    ['grid[1]', /not an array of rank 1/],
    ['prices["gone"]', /KeyNotFoundException/],
    ['pet[0]', /has no indexer/],
  ],
  'null and skipped operands': [
    ['nobody?.Friend.Legs', 'null'],
    ['pet?.Friend?.Legs + 1', '5'],
    ['nobody?.Name ?? "none"', '"none"'],
    ['numbers?[0]', '10'],
    ['pet.Friend!.Name', '"Tom"'],
    ['nobody?.Age', 'null'],
    ['nobody?.Age > 1', 'false'],
    ['nobody?.Age ?? 3', '3'],
    ['pet?.Wings == null', /no member named 'Wings'/],
    ['nobody != null && nobody.Age > 1', 'false'],
    ['pet.Friend is Dog ? pet.Friend.Age : 0', '0'],
    ['zero == 0 || 1 / zero > 0', 'true'],
    ['(long?)(zero == 0 ? 1 : null)', '1'],
    ['(nobody?.Friend).Legs', /NullReferenceException/],
    ['false && text.Missing', /no member named 'Missing'/],
    ['zero == 0 ? 1 : "one"', /has no type of its own/],
  ],
  'casts and patterns': [
    ['(int)boxed + 1', '43'],
    ['(Color)(object)1', 'Green'],
    ['thing as Dog == pet', 'true'],
    ['thing as string', 'null'],
    ['pet == pet.Friend', 'false'],
    ['view is IEnumerable<object>', 'true'],
    ['boxed is int and > 40 and not 41', 'true'],
    ['boxed is 42L', 'false'],
    ['word is "word" or null', 'true'],
    ['color is Color.Green', 'true'],
    ['thing is Dog dog && dog.age == 3', 'true'],
    ['pet is { Legs: 4, Friend.Name.Length: > 2 }', 'true'],
    ['nobody is { } found && found.Legs > 0', 'false'],
    ['(long)boxed', /InvalidCastException: 'boxed' is of the type int/],
    ['(Dog)pet.Friend', /InvalidCastException/],
    ['(string)pet', /cannot convert Shop.Stock.Pet to string/],
    ['word == "word"', /depends on interning/],
  ],
  pointers: [
    ['pointer->Right', '2'],
    ['*cell + cell[1] + *(cell + 1)', '5'],
    ['cell + 3 - cell', '3'],
    ['nowhere == null && cell != null', 'true'],
    ['*(byte*)pointer', '1'],
    ['sizeof(Pair)', '8'],
    ['*nowhere', /'nowhere' is null/],
  ],
  calls: [
    ['Twice(Dozen)', '24'],
    ['Half(9)', '4'],
    ['twice(4)', '8'],
    ['text.Substring(1, 2)', '"él"'],
    ['Math.Max(Few, 2L)', '3'],
    ['prices.ContainsKey("jam")', 'true'],
    ['pet.Greet()', '"woof you"'],
    ['((Dog)pet).Greet()', '"woof friend"'],
    ['((Dog)pet).Pick(1)', '"dog long"'],
    ['Overloads.Of(1) + Overloads.Of(1f) + Overloads.Of(null) + Overloads.Of(1m)', '"longdoublestringobject"'],
    ['Overloads.Range(to: 21)', '10'],
    ['Overloads.Sum(1, 2, Few) + Overloads.Sum() + Overloads.Sum(numbers)', '44'],
    ['Overloads.Same<long>(1)', '1'],
    ['new Pet("Kit").Name', '"Kit"'],
    ['Overloads.Either(1, 1)', /CS0121: The call is ambiguous/],
    ['Twice("a")', /CS1503: Argument 1: cannot convert/],
    ['list.Clear() == null', /returns nothing/],
  ],
  'operators that a type declares': [
    ['point == twin', 'true'],
    ['(object)point == twin', 'false'],
    ['(-(length + 1)).Value', '-3.5'],
    ['(int)length', '2'],
    ['(int?)noLength', 'null'],
    ['noLength + length == null', 'true'],
    ['noLength < length', 'false'],
    ['date > new DateTime(2024, 1, 1)', 'true'],
    ['(date - date.AddDays(-2)).Days', '2'],
    ['big * 2 == 24', 'true'],
    ['length == length', /operator == cannot be applied/],
  ],
  text: [
    ["text + 1 + '!' + true + none + color", '"héllo1!TrueGreen"'],
    ['$"{text,6}|{some,-2}|{{{nobody}}}"', '" héllo|5 |{}"'],
    ['255, h', '0x000000ff'],
    ['text, nq', 'héllo'],
  ],
  'what is declined': [
    ['zero = 1', /Use == to compare/],
    ['zero++', /cannot assign here, as the \+\+ operator does/],
  ],
};

/** A format specifier, or a member that only the object's runtime type has. */
const BEYOND_CSHARP = /, (h|nq)$|(pet|nobody\??|Friend)\.(name|age|Age)\b|^thing\.|^word\[/;

/** What the interpreter works out for each variable. */
const GETTERS = {
  date: 'Year DayOfWeek DayOfYear Date TimeOfDay Ticks Kind',
  big: 'IsEven IsPowerOfTwo Sign ToString()',
  builder: 'Capacity MaxCapacity ToString()',
  concurrent: 'IsEmpty Count',
  immutable: 'IsDefaultOrEmpty',
  list: 'Capacity',
  prices: 'Keys.Count Values.Count',
  point: 'ToString()',
  anonymous: 'ToString()',
};

describe('the reader', () => {
  const program = debugOnce('Expressions', { breakAt: 'ring' });
  const hover = (expression: string) => program().evaluate(expression, { context: 'hover' });

  for (const [topic, cases] of Object.entries(CASES)) {
    describe(topic, () => {
      for (const [expression, shown] of cases) {
        it(`${expression} ${typeof shown === 'string' ? 'is' : 'fails with'} ${shown}`, async () => {
          if (typeof shown === 'string') assert.equal((await hover(expression)).result, shown);
          else await assert.rejects(hover(expression), shown);
        });
      }
    });
  }

  describe('and Roslyn', () => {
    /** The reader takes no `switch`, and this one changes neither the value nor its type. An assignment runs in the program. */
    const compiled = (expression: string) => program().evaluate(`_ = (${expression}) switch { var same => same }`);
    const outcome = (answer: ReturnType<typeof hover>) =>
      answer.then(({ type, result }) => `${type} ${result}`, String);

    async function assertAgreement(expressions: string[]): Promise<void> {
      const read = await Promise.all(expressions.map(async (each) => `${each} is ${await outcome(hover(each))}`));
      const run = await Promise.all(expressions.map(async (each) => `${each} is ${await outcome(compiled(each))}`));
      assert.deepEqual(run, read);
    }

    for (const [topic, cases] of Object.entries(CASES)) {
      const answered = cases.flatMap(([expression, shown]) => (typeof shown === 'string' ? expression : []));
      const inCSharp = answered.filter((expression) => !BEYOND_CSHARP.test(expression));
      if (inCSharp.length > 0) it(`agree on ${topic}`, () => assertAgreement(inCSharp));
    }

    it('agree on what the getters of framework types give', async () => {
      const getters = Object.entries(GETTERS).flatMap(([name, all]) => all.split(' ').map((each) => `${name}.${each}`));
      await assertAgreement(getters);
    });
  });
});

describe('the reader in code that the compiler has moved', () => {
  for (const breakAt of ['after-await', 'in-lambda']) {
    it(`knows variables, members and type parameters at ${breakAt}`, async () => {
      const program = await debug('Expressions', { breakAt });
      assert.equal(await program.valueOf('id + visits * Floors + Dozen'), '56');
      assert.equal(await program.valueOf('item is TItem && id is TKey && this is Clerk'), 'true');
      assert.equal((await program.evaluate('default(TKey)')).type, 'long');
    });
  }

  it('stops only where a condition holds', async () => {
    const program = await debug('Expressions', {
      breakAt: [
        { marker: 'ring', condition: 'pet is Dog { Friend: null }' },
        { marker: 'in-lambda', condition: 'extra == 5 && item?.Length == 1' },
      ],
    });
    assert.equal(program.marker, 'in-lambda');
  });
});
