import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Declined } from '../../adapter/errors/expressions';
import { attempt } from '../../adapter/errors/failure';
import { parseExpression } from '../../adapter/expressions/syntax/expression';
import { quoteString } from '../../adapter/values/text/literals';

/** The tree as nested lists: a node's kind or operator, then its parts. */
function outline(node: unknown): string {
  if (Array.isArray(node)) return node.map(outline).join(' ');
  if (typeof node !== 'object' || node === null) return String(node ?? '');
  const { kind, text, operator, ...parts } = node as Record<string, unknown>;
  const inner = Object.values(parts).map(outline).filter(Boolean).join(' ');
  if (kind === 'literal') return String(text);
  if (kind === undefined || ((kind === 'name' || kind === 'keyword') && !inner.includes(' '))) return inner;
  return `(${[operator ?? kind, inner].filter(Boolean).join(' ')})`;
}

function literal(text: string): string {
  const { syntax } = parseExpression(text);
  assert.ok(syntax.kind === 'literal' && syntax.value !== null);
  return typeof syntax.value === 'string' ? syntax.value : `${syntax.value.kind} ${syntax.value.value}`;
}

describe('the syntax of expressions', () => {
  for (const [text, tree] of [
    ['a + b * c << 2', '(<< (+ a (* b c)) 2)'],
    ['a - b - c', '(- (- a b) c)'],
    ['a ?? b ?? c', '(coalesce a (coalesce b c))'],
    ['a & b == c || d', '(|| (& a (== b c)) d)'],
    ['(a)-b', '(- (parenthesized a) b)'],
    ['(int)-b', '(cast int (- b))'],
    ['(a)(b)', '(cast a (parenthesized b))'],
    ['(a)!b', '(cast a (! b))'],
    ['(a)!.b', '(member (parenthesized a) b)'],
    ['(a) is b', '(is (parenthesized a) (constantOrType b))'],
    ['(a * b)', '(parenthesized (* a b))'],
    ['(a*)b', '(cast (pointerType a) b)'],
    ['(int[][,])a', '(cast (arrayType (arrayType int 2) 1) a)'],
    ['((int x, a))b', '(cast (tupleType int x a) b)'],
    ['a < b > c', '(> (< a b) c)'],
    ['a<b<c>>.d', '(member (name a (name b c)) d)'],
    ['f(a < b, c > 1)', '(call f (< a b) (> c 1))'],
    ['a >> 1 >>> 2', '(>>> (>> a 1) 2)'],
    ['global::a.b', '(member (member (global) a) b)'],
    ['a?.b.c', '(conditionalAccess a (member (member (receiver) b) c))'],
    ['a?[^1]', '(conditionalAccess a (index (receiver) (fromEnd 1)))'],
    ['a?.5:1', '(conditional a .5 1)'],
    ['a is int ? 1 : 2', '(conditional (is a (constantOrType int)) 1 2)'],
    ['a as int? ?? 2', '(coalesce (as a (nullableType int)) 2)'],
    ['a is not null and > 1 or 0', '(is a (or (and (not (constantOrType null)) (> 1)) (constantOrType 0)))'],
    ['a is b { c.d: 1 } e', '(is a (object b c (object d (constantOrType 1)) e))'],
    ['a is (byte)1', '(is a (constantOrType (cast byte 1)))'],
    ['p->x * *q', '(* (member (dereference p) x) (dereference q))'],
    ['1.ToString()', '(call (member 1 ToString))'],
    ['f(n: 1)', '(call f n 1)'],
    ['@class.größe + \\u0061 /* note */ + $exception', '(+ (+ (member class größe) a) $exception)'],
    ['a = b = 1;', '(assignment a (assignment b 1))'],
  ] as const) {
    it(`reads ${text} as ${tree}`, () => assert.equal(outline(parseExpression(text).syntax), tree));
  }

  for (const [text, value] of [
    ['0x_FF_FF_FF_FF', 'uint 4294967295'],
    ['0b101LU', 'ulong 5'],
    ['4294967296', 'long 4294967296'],
    ['-2147483648', 'int -2147483648'],
    ['-9223372036854775808', 'long -9223372036854775808'],
    ['1_0.5e+1', 'double 105'],
    ['1.00000005960464477539062501f', 'float 1.0000001192092896'],
    ['1.10m', 'decimal 1.10'],
    ['1.5e3M', 'decimal 1500'],
    [String.raw`'\''`, 'char 39'],
    [String.raw`"\x41\u0042\U0001F600\e"`, 'AB😀\x1b'],
    [String.raw`@"a\""b"`, 'a\\"b'],
    ['$"{{a}}"', '{a}'],
    ['"""a"b"""', 'a"b'],
    ['"""\n   a\n  b\n  """', ' a\nb'],
  ] as const) {
    it(`reads the literal ${JSON.stringify(text)}`, () => assert.equal(literal(text), value));
  }

  it('takes format specifiers after the expression, and not from its arguments', () => {
    assert.deepEqual(parseExpression('f(a, h), nq,raw').format, ['nq', 'raw']);
  });

  for (const [text, message] of [
    ['', /expected an expression at the end/],
    ['a +', /expected an expression at the end/],
    ['a b', /expected an operator at column 3, but found 'b'/],
    ['(a', /expected '\)'/],
    ['"a', /no closing quote/],
    ["'ab'", /exactly one character/],
    [String.raw`"\q"`, /not an escape/],
    ['12ab', /12ab is not a number/],
    ['18446744073709551616', /too large/],
    ['1e39f', /too large/],
    ['1e999999999m', /too large/],
    ['a, hex', /'hex' is not a format specifier/],
  ] as const) {
    it(`says what is wrong with ${text || 'nothing'}`, () => assert.throws(() => parseExpression(text), message));
  }

  for (const text of [
    'a.Any(x => x)',
    '(a, b) => a',
    'new A { B = 1 }',
    'from a in b select a',
    'await a',
    'a++',
    'a[1..]',
  ]) {
    it(`declines ${text}`, () => assert.throws(() => parseExpression(text), Declined));
  }

  for (const piece of ['(', '!', 'a+', 'a.', 'a?.', 'a<', 'a[', '(a)', '$"{', 'a??', 'a?b:']) {
    it(`refuses ${piece} ten thousand times over`, () => {
      assert.throws(() => parseExpression(`${piece.repeat(10_000)}a`), /nested too deeply/);
    });
  }

  it('reads back every string that the debugger shows', () => {
    const strings = fc.array(fc.nat(0xffff)).map((codes) => String.fromCharCode(...codes));
    fc.assert(
      fc.property(strings, (text) => literal(quoteString(text)) === text),
      { seed: 1 },
    );
  });

  it('answers any jumble of tokens with a tree or a message', () => {
    const tokens = String.raw`a 1 . , ( ) [ ] { } < > ? : " ' $ @ \ * - ! is as not int e _ ::`.split(' ');
    const jumbles = fc.array(fc.constantFrom(' ', ...tokens)).map((list) => list.join(''));
    fc.assert(
      fc.property(jumbles, (text) => assert.doesNotThrow(() => attempt(() => parseExpression(text)))),
      { seed: 1, numRuns: 3000 },
    );
  });
});
