import assert from 'node:assert/strict';
import { Decimal } from '../../adapter/values/text/decimal';
import { formatDouble, formatHalf, formatSingle } from '../../adapter/values/text/floats';
import { quoteChar, quoteString } from '../../adapter/values/text/literals';

describe('the text of simple values', () => {
  for (const [format, value, text] of [
    [formatDouble, 0.1 + 0.2, '0.30000000000000004'],
    [formatDouble, 0.0001, '0.0001'],
    [formatDouble, 0.00001, '1E-05'],
    [formatDouble, 1e17, '1E+17'],
    [formatDouble, Number.MIN_VALUE, '5E-324'],
    [formatDouble, -Number.MAX_VALUE, '-1.7976931348623157E+308'],
    [formatDouble, -0, '-0'],
    [formatDouble, -Infinity, '-Infinity'],
    [formatSingle, 0.1, '0.1'],
    [formatSingle, 16777216, '16777216'],
    [formatSingle, 2 ** -149, '1E-45'],
    [formatHalf, 0x7bff, '65500'],
    [formatHalf, 0x0001, '6E-08'],
    [formatHalf, 0x7e00, 'NaN'],
    [quoteChar, 39, String.raw`'\''`],
    [quoteChar, 34, `'"'`],
    [quoteChar, 0xd83d, String.raw`'\ud83d'`],
  ] as const) {
    it(`${format.name} gives ${text}`, () => assert.equal(format(value), text));
  }

  it('escapes what cannot be seen in a string, and nothing else', () => {
    assert.equal(quoteString('é😀\'"\\\n\0\x01\ud800\u202e'), String.raw`"é😀'\"\\\n\0\u0001\ud800\u202e"`);
  });

  it('reads a decimal from memory with its trailing zeros, and writes it back', () => {
    const bytes = Buffer.from('00000380' + '01000000' + '0400000000000000', 'hex');
    assert.equal(Decimal.fromBytes(bytes).toString(), '-18446744073709551.620');
    assert.deepEqual(Decimal.fromBytes(bytes).toBytes(), bytes);
  });
});
