import assert from 'node:assert/strict';
import { debug, debugOnce, type Program } from '../../support';

/** Sets the row that these names lead to, as the variables view does, and gives the answer's text. */
async function setVariable(program: Program, path: string, value: string, frameIndex = 0): Promise<string> {
  const names = path.split(' > ');
  const [name = '', first, ...rest] = [names.pop(), ...names];
  const { id: frameId } = await program.frame(frameIndex);
  const { variablesReference } =
    first === undefined
      ? (await program.client.request('scopes', { frameId })).scopes[0]
      : await program.variable(first, ...rest);
  return (await program.client.request('setVariable', { variablesReference, name, value })).value;
}

async function setExpression(program: Program, expression: string, value: string): Promise<string> {
  return (await program.client.request('setExpression', { expression, value, frameId: program.topFrame.id })).value;
}

describe('changing values', () => {
  describe('at one stop', () => {
    const program = debugOnce('calls/Changes', { breakAt: 'ready' });

    const rows: [path: string, value: string, shown: string][] = [
      ['flag', '!flag', 'true'],
      ['small', '200', '200'],
      ['number', 'other * 10 + 1', '21'],
      ['letter', "'z'", "122 'z'"],
      ['letter', "98 'b'", "98 'b'"],
      ['ratio', '0.1', '0.1'],
      ['real', '3', '3'],
      ['price', '2.50', '2.50'],
      ['native', '-1', '-1'],
      ['wide', 'long.MaxValue', '9223372036854775807'],
      ['half', '(Half)1.5', '1.5'],
      ['big', 'BigInteger.Pow(10, 30)', `1${'0'.repeat(30)}`],
      ['maybe', '4', '4'],
      ['maybe', 'null', 'null'],
      ['access', 'Access.Write', 'Write'],
      ['access', 'Read | Write', 'Read | Write'],
      ['text', '$"{text}er"', '"older"'],
      ['text', 'null', 'null'],
      ['anything', '2.5', '2.5'],
      ['anything', 'list', 'Count = 2'],
      ['alias', '7', '7'],
      ['pair > Name', '"named"', '"named"'],
      ['point > Y', '"two"', '"two"'],
      ['two > [1]', '"second"', '"second"'],
      ['numbers > [2]', '30', '30'],
      ['span > [0]', '10', '10'],
      ['list > [0]', '"first"', '"first"'],
      ['ages > ["ann"]', '32', '32'],
      ['settings > Fixed', '"changed"', '"changed"'],
      ['settings > Title', '"new"', '"new"'],
      ['settings > Volume', '11', '10'],
      ['settings > Inner > Number', '5', '5'],
      ['settings > Static members > Theme', '"light"', '"light"'],
      ['settings > Static members > Retries', '3', '3'],
    ];
    for (const [path, value, shown] of rows) {
      it(`sets the row ${path} to ${value}`, async () => {
        assert.equal(await setVariable(program(), path, value), shown);
        const [first = '', ...rest] = path.split(' > ');
        assert.equal((await program().variable(first, ...rest)).value, shown);
      });
    }

    const expressions: [expression: string, value: string, check: string, shown: string][] = [
      ['id', 'Guid.Parse("00000000-0000-0000-0000-00000000002a")', "id.ToString().EndsWith('a')", 'true'],
      ['when', 'new DateTime(2020, 2, 29)', 'when.DayOfYear', '60'],
      ['address', 'new Uri("http://new.test/a")', 'address.Host', '"new.test"'],
      ['pair', 'new Pair("whole", 2, 3)', 'pair.Name + pair.Tag', '"whole3"'],
      ['maybePair', 'settings.Inner', 'maybePair.Value.Name', '"inner"'],
      ['pointer', 'spare', '*pointer == other', 'true'],
      ['*pointer', '8', 'other', '8'],
      ['grid[1, 0]', '6', 'grid[1, 0]', '6'],
      ['names[0]', '"b"', 'names[0]', '"b"'],
      ['tail[0]', '20', 'numbers[1]', '20'],
      ['span', 'tail', 'span.Length', '2'],
      ['action', 'second', 'action()', '2'],
      ['list[1]', 'list[1] + "!"', 'list[1]', '"b!"'],
      ['ages["bo"]', '5', 'ages.Count', '2'],
      ['ages.ElementAt(1).Value', '6', 'ages["bo"]', '6'],
      ['settings.Next', 'new Settings()', 'settings.Next.Title', '"title"'],
      ['loud.Level', '2', 'loud.Level', '200'],
      ['Settings.Default', 'settings.Inner', 'Settings.Default.Name', '"inner"'],
      ['Untouched.Mode', '"set"', 'Untouched.Mode + Untouched.Other', '"setkept"'],
      ['Cache<string>.Size', '2', 'Cache<string>.Size', '2'],
      ['Settings.PerThread', '4', 'Settings.PerThread', '4'],
    ];
    for (const [expression, value, check, shown] of expressions) {
      it(`sets ${expression} to ${value}`, async () => {
        await setExpression(program(), expression, value);
        assert.equal(await program().valueOf(check), shown);
      });
    }

    const lines: [first: string, second: string, shown: string][] = [
      ['small = 250', 'small += 10', '4'],
      ['text = "a"', 'text += 1', '"a1"'],
      ['text = null', 'text ??= "b"', '"b"'],
      ['text = "a"', 'text ??= "b"', '"a"'],
      ['settings.Volume = 2', 'settings.Volume *= 3', '6'],
      ['ages["ann"] = 1', 'ages["ann"] <<= 2', '4'],
    ];
    for (const [first, second, shown] of lines) {
      it(`runs ${first} and ${second} in the console`, async () => {
        await program().evaluate(first, { context: 'repl' });
        assert.equal((await program().evaluate(second, { context: 'repl' })).result, shown);
        assert.equal(await program().valueOf(first.split(' = ')[0]), shown);
      });
    }

    const refusals: [expression: string, value: string, reason: RegExp][] = [
      ['number', '"text"', /string.*int/],
      ['small', '300', /byte/],
      ['number', '1 +', /CS1733: Expected expression/],
      ['constant', '1', /cannot be assigned/],
      ['Settings.Most', '1', /cannot be assigned/],
      ['(object)settings', '1', /cannot be assigned/],
      ['settings.Doubled', '1', /no setter/],
      ['settings.Copy.Number', '1', /a copy/],
      ['settings.Strict', '1', /ArgumentException: too strict/],
      ['names[0]', '1', /ArrayTypeMismatchException/],
      ['numbers[3 - 4]', '1', /IndexOutOfRange/],
      ['set.ElementAt(0)', '2', /cannot be assigned/],
    ];
    for (const [expression, value, reason] of refusals) {
      it(`refuses to set ${expression} to ${value}`, () =>
        assert.rejects(setExpression(program(), expression, value), reason));
    }

    it('refuses a row that is read-only, or not there', async () => {
      await assert.rejects(setVariable(program(), 'set > [0]', '2'), /read-only/);
      await assert.rejects(setVariable(program(), 'nothing', '2'), /no variable named nothing/);
    });

    it('does not assign in a hover, or to copy a value', async () => {
      for (const context of ['hover', 'clipboard']) {
        await assert.rejects(program().evaluate('number = 0', { context }), /cannot assign/);
      }
    });
  });

  it('changes what the program goes on with, in any frame and across collections', async () => {
    const client = { supportsInvalidatedEvent: true };
    const program = await debug('calls/Changes', { breakAt: ['inner', 'later'], client });
    await setVariable(program, 'argument', '6');
    assert.deepEqual((await program.waitForEvent('invalidated')).areas, ['variables']);
    await setVariable(program, 'number', '2', 1);
    await setVariable(program, 'text', '"local"', 1);
    for (const target of ['settings.Title', 'settings.Inner.Name', 'list[1]', 'Settings.Theme']) {
      await program.evaluate(`${target} = "young"`, { context: 'repl', frameIndex: 1 });
    }
    await program.continue();
    await setVariable(program, 'hoisted', '"end"');
    await setVariable(program, 'captured', '9');
    assert.equal(await program.runToEnd(), 0);
    assert.equal(program.output.stdout, 'argument 6\n2 local young young young young\nend 9\n');
  });
});
