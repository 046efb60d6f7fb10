import assert from 'node:assert/strict';
import type { InlineValueVariableLookup } from 'vscode-languageserver';
import type { EvaluatableExpression } from '../../../adapter/lsp/protocol';
import { pointedAt, sharedLanguageClient } from '../../support/language-client';

describe('the language server, while a program is stopped', () => {
  const client = sharedLanguageClient();

  describe('finds the expression under a hover', () => {
    async function hover(marked: string) {
      const { text, position } = pointedAt(marked);
      const uri = await client().open(text);
      return client().ask<EvaluatableExpression | null>('sharpstep/evaluatableExpression', uri, { position });
    }

    const cases: [code: string, expression: string | null][] = [
      ['F(▸order.Lines.Count);', 'order'],
      ['F(order.Li▸nes.Count);', 'order.Lines'],
      ['F(order.Lines▸.Count);', 'order.Lines'],
      ['F(order?.Lines[i + 1]!.▸Price);', 'order?.Lines[i + 1]!.Price'],
      ['F(order?.▸Lines.Count);', 'order?.Lines'],
      ['F(lines[▸i].Price);', 'i'],
      ['F(prices["a b"▸].Amount);', 'prices["a b"]'],
      ['F(lines?[0▸]);', 'lines?[0]'],
      ['F(((Cart)item).▸Total);', '((Cart)item).Total'],
      ['F(Cache<int>.▸Size);', 'Cache<int>.Size'],
      ['F(line.▸Price * count);', 'line.Price'],
      ['F(point->▸X);', 'point->X'],
      ['F(▸this.total);', 'this'],
      ['F(base.▸Total);', 'base.Total'],
      ['F($"{cart.▸Total:C}");', 'cart.Total'],
      ['F("😀", ▸größe);', 'größe'],
      ['F(▸@class);', '@class'],
      ['F(order // the first\n    .Customer\n    ?.▸Name);', 'order.Customer?.Name'],
      ['var ▸total = 3;', 'total'],
      ['cart.▸Total = 3;', 'cart.Total'],
      ['foreach (var ▸line in lines) { }', 'line'],
      ['if (item is Cart { Total: 3 } ▸cart) { }', 'cart'],
      ['F(▸line => 1);', 'line'],
      ['F(new Cart { Total = ▸sum });', 'sum'],
      ['F(new Cart { ▸Total = sum });', null],
      ['F(cart with { ▸Total = sum });', null],
      ['F(new { ▸Total = sum });', null],
      ['F(item is { ▸Total: 3 });', null],
      ['F(item is { Cart.▸Total: 3 });', null],
      ['F(▸count: 3);', null],
      ['cart.▸Clear();', null],
      ['cart?.▸Clear();', null],
      ['▸Cart cart = null;', null],
      ['F(item as ▸Cart);', null],
      ['F(new List<▸Cart>());', null],
      ['F(lines[i++].▸Price);', null],
      ['F((await next).▸Price);', null],
      ['F("a ▸total");', null],
      ['F(); // ▸total', null],
      ['▸return total;', null],
    ];
    for (const [code, expression] of cases) {
      it(JSON.stringify(code), async () => {
        assert.equal((await hover(`class C { async void M() { ${code}\n} }`))?.expression ?? null, expression);
      });
    }

    it('with its range', async () => {
      const range = { start: { line: 1, character: 8 }, end: { line: 1, character: 18 } };
      assert.deepEqual(await hover('\r\nF("😀", cart.▸Total);'), { range, expression: 'cart.Total' });
    });
  });

  describe('gives inline values', () => {
    /** The stop is at `▸`, and each line ends with the names that are expected on it. */
    function shows(behaviour: string, marked: string, firstVisibleLine = 0) {
      it(behaviour, async () => {
        const { text, position } = pointedAt(marked);
        const lines = text.split('\n');
        const values = await client().ask<InlineValueVariableLookup[]>(
          'textDocument/inlineValue',
          await client().open(text),
          {
            range: { start: { line: firstVisibleLine, character: 0 }, end: { line: lines.length, character: 0 } },
            context: { frameId: 1, stoppedLocation: { start: position, end: position } },
          },
        );
        assert.deepEqual(
          values.map(({ range, variableName }) => `${range.start.line} ${variableName}`),
          lines.flatMap(
            (line, index) =>
              /\/\/ (.*)/
                .exec(line)?.[1]
                .split(' ')
                .map((name) => `${index} ${name}`) ?? [],
          ),
        );
      });
    }

    shows(
      'once for each argument and local down to the stop, and not for members or what is yet to be assigned',
      `class Cart(int size) {
        int count;
        void Other(int price) { }
        int Add(int price, params string[] tags) { // price tags
          var total = price * price + count + size; // total
          Log(price: item.total, new Line { total = 1 });
          ▸var doubled = total * 2;
          return total + doubled;
        }
      }`,
    );
    shows(
      'and takes the label of a jump for no variable',
      `var outer = 1; // outer
      outer: for (;;) { continue outer; }
      List<int> list = [with(outer), 2]; // list
      ▸Use(list);`,
    );
    shows(
      'where each was last assigned',
      `int total = 0, count = 0, parsed = 0, kept = 0; // kept
      total += kept; // total
      count++; // count
      Parse(out parsed); // parsed
      ▸Use(total, count, parsed, kept);
      kept = 1;`,
    );
    shows(
      'only for the variable in scope, among several of one name',
      `class C { void M() {
        for (var i = 0; i < 3; i++) Use(i);
        { var inner = 1; }
        Each(i => i + 1);
        foreach (var i in items) { // i
          ▸Use(i);
        }
      } }`,
    );
    shows(
      'for patterns, out variables, tuples and caught exceptions',
      `class C { void M() {
        if (item is not Cart { Total: var sum } cart) return; // sum cart
        Parse(out var number); // number
        var (key, @checked) = pair; // key checked
        try { } catch (Exception error) { // error
      ▸    Use(error, cart);
        }
      } }`,
    );
    shows(
      'within the lambda that is stopped, with what it captures',
      `class C { void M(int rate) {
        var item = 1;
        Each(item => { // item
          ▸Use(item * rate); // rate
        });
      } }`,
    );
    shows(
      'in top-level statements',
      `var total = 0; // total
      void Local(int total) { Use(total); }
      ▸Use(total);`,
    );
    shows('only for the lines asked for', `var unseen = 1;\nvar total = 0; // total\n▸Use(total, unseen);`, 1);
  });
});
