import assert from 'node:assert/strict';
import { debugOnce } from '../../support';

describe('a long expression within the limits', () => {
  const program = debugOnce('calls/Calls', { breakAt: 'ready' });
  const terms = (count: number, term: (index: number) => string, operator: string): string =>
    Array.from({ length: count }, (_, index) => term(index)).join(operator);

  const expressions = {
    sum: [terms(250, () => 'number', ' + '), '1750'],
    'sum of thousands': [terms(4000, () => 'number', '+'), '28000'],
    disjunction: [terms(250, (index) => `number == ${256 - index}`, ' || '), 'true'],
    'row of conditionals': [`${terms(250, (index) => `number == ${256 - index} ? ${index}`, ' : ')} : -1`, '249'],
    'row of ??': [`${terms(250, () => '(string)null', ' ?? ')} ?? text`, '"abc"'],
    'row of calls': [`text${'.Trim()'.repeat(250)}`, '"abc"'],
    pattern: [`number is ${terms(250, String, ' or ')}`, 'true'],
    'nest of brackets': [`${'('.repeat(199)}number${')'.repeat(199)}`, '7'],
  };
  for (const [name, [expression, value]] of Object.entries(expressions)) {
    it(`is read and compiled: a ${name}`, async () => {
      assert.equal((await program().evaluate(expression, { context: 'hover' })).result, value);
      assert.equal(await program().valueOf(`0 switch { _ => ${expression} }`), value);
    });
  }
});
