// Holds conditions that run inside the program to the compiler's. Each has a loop in which the program counts the rounds
// for which it holds. A hit count then asks for the last of those, so one wrong answer in any round shows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, start, temporaryDirectory } from '../../support';
import { needsFastConditions } from '../../support/aids';
import { repositoryRoot } from '../../support/paths';
import { undebuggedRun } from '../../support/undebugged';

const rounds = 20_000;

/** Each round sets those that the condition names. */
const variables = {
  n: 'var n = (int)(i * 2654435761u)',
  u: 'var u = (uint)i * 2246822519u',
  big: 'var big = (long)i * -7046029254386353131',
  huge: 'var huge = (ulong)i * 11400714819323198485',
  small: 'var small = (sbyte)(i * 37)',
  letter: "var letter = (char)('a' + i % 26)",
  flag: 'var flag = i % 3 == 0',
  real: 'var real = Data.Reals[i % 8]',
  single: 'var single = i / 7f',
  price: 'var price = Data.Prices[i % 11]',
  cost: 'var cost = Data.Prices[i / 11 % 11]',
  color: 'var color = (Color)(i % 3 * 100)',
  access: 'var access = (Access)(i % 5 - 1)',
  maybe: 'int? maybe = i % 4 == 0 ? null : i % 9',
  other: 'long? other = i % 6 == 0 ? null : i % 7',
  word: 'var word = Data.Words[i % 7]',
  copy: 'var copy = i % 5 == 0 ? null : new string(Data.Words[i / 7 % 6])',
  key: 'var key = Data.Keys[i % 2]',
  day: 'var (day, noon) = (new DateTime(2020, 1, 1).AddHours(i % 30), new DateTime(2020, 1, 1, 12, 0, 0))',
  point: 'var point = new Point(i % 11, i % 5)',
  pair: 'var pair = (First: i % 3, Second: i % 4)',
  order: `var order = new Order { Quantity = i % 101, Id = -i, Rank = i % 3 == 0 ? null : i % 8, Name = Data.Words[i % 7],
    Place = new(i % 6, 0.5), Next = i % 5 == 0 ? null : new() { Quantity = i % 13 } }`,
  shape: 'Shape shape = new Square { Size = i % 17 }',
  sized: 'ISized sized = new Square { Size = i % 19 }',
  numbers: 'int[] numbers = [i % 2, i % 3, i % 5]; ref var second = ref numbers[1]; var span = numbers.AsSpan(1)',
  list: 'List<Point> list = [new(i % 3, 1), new(i % 7, 2)]',
  captured: 'var captured = i % 23; Func<int> get = () => captured',
  Data: 'Data.Turns = i % 29; Data.Current = new() { Quantity = i % 31 }',
};

const conditions = [
  'n < 0 && u > 3000000000 || big >= 0 && huge <= long.MaxValue',
  'n * n + n - 7 > n / 3 % 1000',
  'u * u / 7 % 100 >= (u ^ 0xff) >> 25',
  'big * 3 / 1000 % 7 == -3 | huge / 9 % 4 == 1',
  '(n << i >>> 3 & 8) != 0 ^ (big >> i & ~5) < 0 ^ huge << i > 1ul << 63',
  "-small > +letter - 'a' && (byte)n > (short)big",
  '(uint)big < (ulong)n != flag',
  'real < 1 != !(real >= 1) || real == 0 && 1 / real < 0 || -real > 2',
  'real != real || real * 2 - 1 <= single / 1000',
  'single * 3 == i * 3 / 7f && (int)single % 2 == 0 && (float)(single + 0.1) > u / 1e6f',
  'price > 1.5m || price == 0',
  'price <= cost != (price != cost)',
  'color == Color.Blue || (access & Access.Write) != 0 && color + 100 > Color.Green',
  'access.HasFlag(Access.Read | Access.Write)',
  'maybe > 3 || maybe == other',
  'maybe + other != 5 && (maybe ?? 9) > 2 && other.HasValue && other.Value != 3',
  'maybe is > 2 and not 5 or null && (flag ? other : null) != null',
  'word == "order" || word == "ordér 😀" || word is "" or null',
  'word != copy && copy?.Length != 5',
  'word != null && (word.Contains("der") && !word.Equals("orders") || word.Length > 0 && word[0] == letter)',
  'string.IsNullOrEmpty(word) != (key == Data.Keys[1])',
  'day > noon && day.Ticks % 7 != 0',
  'point.Twice > point.Y * 3 && pair.First < pair.Item2',
  'order.Total > Data.Limit && order.Id % 4 == -1 || order.Place.X == 5',
  'order.IsLarge != Data.IsEven(order.Slot)',
  'order.Mixed % 7 < 3 ^ order.IsLow',
  'order.Next?.Next?.Id == null && order.Next?.Quantity > order.Rank',
  'order is { Name.Length: > 1, Next: not null } && order != order.Next',
  'shape.Corners == 2 || sized.Size > 15',
  'numbers[i % numbers.Length] + second > span[1] + span.Length - 2',
  'list[i % list.Count].X == 2',
  'captured == 4 || Data.Turns == Data.Current.Quantity',
];

function loopOf(condition: string, n: number): string {
  const named = Object.entries(variables).filter(([name]) => new RegExp(`\\b${name}\\b`).test(condition));
  return `var (count, last) = (0, 0);
    for (var i = 0; i < ${rounds}; i++) {
      ${named.map(([, declaration]) => `${declaration};`).join('\n')}
      Seen += i; // @c${n}
      if (${condition}) (count, last) = (count + 1, i);
    }
    Console.WriteLine($"${n} {last} {count}");`;
}

describe('conditions that run inside the program', () => {
  it("give the compiler's answer in every round", async function () {
    needsFastConditions(this);
    // Spans and refs cannot be in an async method, in which variables are fields.
    const methods = conditions.map((condition, n) =>
      n % 3 === 0 && !condition.includes('span')
        ? `public async Task Case${n}() { await Task.Yield(); ${loopOf(condition, n)} }`
        : `public Task Case${n}() { ${loopOf(condition, n)} return Task.CompletedTask; }`,
    );
    const sourceDirectory = temporaryDirectory();
    const operands = fs.readFileSync(
      path.join(repositoryRoot, 'test', 'fixtures', 'breakpoints', 'Operands.cs'),
      'utf8',
    );
    const calls = conditions.map((_, n) => `await new All().Case${n}();`).join('\n');
    fs.writeFileSync(
      path.join(sourceDirectory, 'Conditions.cs'),
      `#pragma warning disable\n${calls}\n${operands}\nclass All : Cases<string> {\n${methods.join('\n')}\n}`,
    );
    const fixture = await compile('Conditions', { sourceDirectory });
    const { stdout } = undebuggedRun(fixture);
    const counts = stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.split(' '));
    assert.deepEqual(
      counts.filter(([, , count]) => Number(count) < 100 || Number(count) > rounds - 100),
      [],
    );

    const program = await start(fixture, {
      breakAt: counts.map(([n, , count]) => ({
        marker: `c${n}`,
        condition: conditions[Number(n)],
        hitCondition: count,
        logMessage: `${n} {i} $HITCOUNT`,
      })),
    });
    assert.equal(await program.runToEnd(), 0);
    // A condition that had to stay outside would have a line of its own here.
    assert.deepEqual(program.output.console.match(/^(\d|The condition).*\n/gm)?.join(''), stdout);
    assert.equal(program.output.stdout, stdout);
  });
});
