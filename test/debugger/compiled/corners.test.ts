import assert from 'node:assert/strict';
import { compile, debugOnce } from '../../support';

/** At each marker, in the order that the program reaches them: expressions, and what the console shows for them. */
const STOPS: Record<string, string[][]> = {
  'static-constructor': [['Primes.Sum(prime => prime * count)', '30']],
  constructor: [
    ['marks.Append(extra).Sum()', '6'],
    ['Marked.GetInvocationList().Count()', '1'],
    ['Marked += mark => { }; Marked.GetInvocationList().Length', '2'],
    ['Primes.Select(prime => Year + prime).Max()', '2029'],
    ['entries.Total()', '7'],
    ['entries.Contains(new Entry(4)) && entries.Any()', 'true'],
    ['Post(marks.Sum())', '"internal"'],
    ['Post(1)', '"internal"'],
  ],
  interface: [['string.Concat(Names.Select(name => word + name))', '"hiAdahiBo"']],
  struct: [
    ['Enumerable.Range(0, step).Sum(each => level + total)', '22'],
    ['level++', '10'],
    ['total += new[] { level, spare }.Max()', '12'],
    ['(this with { level = 1 }).level + level', '12'],
  ],
  'ref-struct': [['text[1..].ToString()', '"bc"']],
  iterator: [
    ['items.Skip(index).Single()', '"yy"'],
    ['typeof(T[]).Name', '"String[]"'],
  ],
  'local-function': [
    ['new[] { value, factor, offset }.Sum()', '7'],
    ['Enumerable.Range(1, 2).Select(Apply).Sum()', '14'],
  ],
  dynamic: [
    ['bag.Size * 2', '6'],
    ['given[1] + bag.Size', '5'],
    ['several.Values.Sum(each => (int)each.Length)', '3'],
  ],
  pointers: [
    ['new Span<int>(cells, 2).ToArray().Sum()', '15'],
    ['cells[1]++', '8'],
    ['cells[1]', '9'],
  ],
};

describe('compiled expressions in rarer frames', () => {
  const withLibrary = async () =>
    compile('compiled/Corners', { references: [await compile('compiled/Ledger', { library: true })] });
  const program = debugOnce(withLibrary, { breakAt: Object.keys(STOPS) });

  for (const [marker, cases] of Object.entries(STOPS)) {
    it(`are right at ${marker}`, async () => {
      await program().continueTo(marker);
      for (const [expression, shown] of cases) {
        const { result } = await program().evaluate(expression, { context: 'repl' });
        assert.equal(result, shown, expression);
      }
      // The caller sees what was assigned to the ref parameter.
      if (marker === 'struct') assert.equal(await program().valueOf('total', 1), '12');
    });
  }
});
