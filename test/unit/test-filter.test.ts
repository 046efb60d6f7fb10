import assert from 'node:assert/strict';
import { type FilterableTest, parseFilter } from '../../adapter/launch/tests/filter';

const tests: FilterableTest[] = [
  { className: 'Shop.Cart', method: 'Adds', displayName: 'Adds(count: 1)', traits: [['Category', 'Fast']] },
  { className: 'Shop.Cart', method: 'Empties', displayName: 'Empties', traits: [['Category', 'Slow']] },
  { className: 'Shop.Till', method: 'Opens', displayName: 'Opens', traits: [['Priority', '1']] },
];

describe('a test filter', () => {
  const cases: [string, string][] = [
    ['cart', 'Adds Empties'],
    ['FullyQualifiedName=Shop.Cart', ''],
    ['FullyQualifiedName = Shop.Cart.Adds', 'Adds'],
    ['FullyQualifiedName!~Cart', 'Opens'],
    ['ClassName=Shop.Till|Name=Adds', 'Adds Opens'],
    ['Category!=Slow', 'Adds Opens'],
    ['Priority=1|Cart&TestCategory=Slow', 'Empties Opens'],
    ['(Priority=1|Cart)&TestCategory=Slow', 'Empties'],
    [String.raw`DisplayName~Adds\(count: 1\)`, 'Adds'],
  ];
  for (const [filter, chosen] of cases) {
    it(`chooses by ${filter}`, () => {
      const matching = tests.filter((test) => parseFilter(filter)?.matches(test));
      assert.equal(matching.map(({ method }) => method).join(' '), chosen);
    });
  }

  for (const filter of ['(Cart', 'Cart)', 'Cart&', 'Name=', '=Adds']) {
    it(`is refused when it reads ${filter}`, () => assert.throws(() => parseFilter(filter), /The test filter/));
  }
});
