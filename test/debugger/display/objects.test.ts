import assert from 'node:assert/strict';
import { debug, debugOnce, type Program, skipOn } from '../../support';
import { assertEvaluateBack, awaken, everyRow, lines } from './tree';

const fixture = 'display/Objects';

const texts = {
  customer: 'Customer { Orders = 3, Name = "Ann" }',
  box: '{Shop.Box}',
  bare: '{object}',
  money: '{EUR 12}',
  order: 'Order 0x000000ff for "Ann" to High St 7 {4}',
  rush: 'Order 0x000000ff for "Ann" to High St 7 {4}',
  foreign: 'foreign 5',
  misspelt: "<The name 'Missing' does not exist in this frame.>",
  mirror: 'in in in in in in …',
  hostile: 'Hostile { Reads = 0 }',
  squares: '{System.Collections.Generic.IEnumerable<int>}',
  cart: '{ Items = {Count = 2}, Note = "Count = 1" }',
  query: '{System.Collections.Generic.IEnumerable<int>}',
  after: '1',
};

async function resultsOf(program: Program, name: string): Promise<[text: string, ...rows: string[]]> {
  const results = await awaken(program, await program.variable(name, 'Results View'));
  return [results.value, ...lines(await program.expand(results))];
}

describe('objects', () => {
  const shared = debugOnce(fixture, { breakAt: 'look' });

  it('shows each by its display, its ToString, or its first fields', async () => {
    const locals = await shared().locals();
    assert.deepEqual(Object.fromEntries(Object.keys(texts).map((name) => [name, locals[name]])), texts);
  });

  it('lists fields and properties by their names in the source, the public ones first', async () => {
    assert.deepEqual(lines(await shared().childVariables('customer')), [
      'Orders = 3',
      'Role = "customer"',
      'Rank = 2',
      'Discount = 10',
      'Range = (low: 1, high: 3)',
      'Name = "Ann"',
      'Rank (Person) = 1',
      'loyalty = 2',
      'id = 1',
      'Static members = ',
    ]);
    assert.deepEqual(await shared().children('customer', 'Static members'), {
      Adult: '18',
      Made: '2',
      Species: '"human"',
    });
    assert.deepEqual(await shared().children('box'), { 'ISized.Size': '4' });
  });

  it('shows a member that is not browsable only with the hidden specifier', async () => {
    assert.ok(lines(await shared().expand(await shared().evaluate('customer, hidden'))).includes('Secret = "hush"'));
  });

  it("takes an item's name and type from its display", async () => {
    const [{ name, value, type }] = await shared().childVariables('settings');
    assert.deepEqual({ name, value, type }, { name: 'volume', value: '11', type: 'setting' });
  });

  it('follows the display of a member, except in the raw view', async () => {
    assert.deepEqual(await shared().children('login'), { Secret: '4 letters' });
    assert.deepEqual(lines(await shared().expand(await shared().evaluate('login, raw'))), ['Password = "hush"']);
  });

  it('shows what a lambda has captured', async () => {
    assert.match((await shared().variable('isSmall', 'Target')).value, /^Captured \{ .*limit = 2/);
  });

  it('shows a proxy in place of the members, which the raw view and the raw specifier keep', async () => {
    const program = shared();
    const rows = ['[0] = "tea"', '[1] = "jam"', 'Total = 2', 'Raw View = {Shop.Shelf<string>}'];
    assert.deepEqual(lines(await program.childVariables('shelf')), rows);
    assert.deepEqual(await program.children('shelf', 'Raw View'), { goods: '{string[2]}' });
    assert.deepEqual(lines(await program.expand(await program.evaluate('shelf, raw'))), ['goods = {string[2]}']);
  });

  it('lets a corrupt object cost only its own row', async () => {
    const { value, type, variablesReference } = await shared().variable('corrupt');
    assert.match(value, /^<There is no valid object at 0x[0-9a-f]+\.>$/);
    assert.deepEqual([type, variablesReference], ['Shop.Order', 0]);
  });

  it('makes a lazy row of each getter that it cannot finish, and says why', async () => {
    const rows = await shared().childVariables('hostile');
    const lazy = rows.filter(({ presentationHint }) => presentationHint?.lazy);
    assert.deepEqual(
      lazy.map(({ name }) => name),
      ['Looping', 'Locking', 'Recursing', 'Printing', 'ToString()'],
    );
    [/too many steps/, /lock/, /too deeply/].forEach((reason, index) => assert.match(lazy[index].value, reason));
  });

  it('shows the exception that a getter throws, and its members', async () => {
    const { value } = await shared().variable('hostile', 'Throwing');
    assert.equal(value, '<throws System.InvalidOperationException: not now>');
    assert.equal((await shared().children('hostile', 'Throwing')).Message, '"not now"');
  });

  it('enumerates a lazy sequence on request', async () => {
    assert.deepEqual(await resultsOf(shared(), 'squares'), ['Count = 3', '[0] = 1', '[1] = 4', '[2] = 9']);
    assert.equal(await shared().valueOf('squares, results'), 'Count = 3');
    await assert.rejects(shared().evaluate('after, results'), /int is not a sequence/);
  });

  it('lists the items of a LINQ query at once, and its workings apart', async () => {
    const rows = await shared().childVariables('query');
    assert.deepEqual(lines(rows.slice(0, -1)), ['[0] = 20', '[1] = 40']);
    assert.equal(rows.at(-1)?.name, 'Raw View');
    assert.deepEqual(Object.keys(await shared().children('sorted')), ['[0]', '[1]', 'Raw View']);
    assert.equal((await shared().childVariables('squares'))[0].name, 'Results View');
  });

  it('puts a count in braces for a client that writes it after a name', async () => {
    const { client, topFrame } = shared();
    const format = { braces: true };
    const { result } = await client.request('evaluate', { expression: 'cart.Items', frameId: topFrame.id, format });
    const rows = await shared().expand(await shared().variable('cart'), { format });
    assert.deepEqual([result, ...lines(rows)], ['{Count = 2}', 'Items = {Count = 2}', 'Note = "Count = 1"']);
    assert.equal(await shared().valueOf('cart.Items'), 'Count = 2');
  });

  it('stops enumerating at a cap, or at an exception', async () => {
    const [text, ...rows] = await resultsOf(shared(), 'endless');
    assert.match(text, /^Count > \d+$/);
    assert.match(rows.at(-1) ?? '', /^More = Only the first \d+ results/);
    const failed = ['Count = 1', '[0] = 1', '[1] = <throws System.InvalidOperationException: ran dry>'];
    assert.deepEqual(await resultsOf(shared(), 'failing'), failed);
  });

  it('gives each row an expression for its value', async () => {
    const program = shared();
    const names = ['customer', 'box', 'order', 'settings', 'shelf'];
    const locals = (await program.localVariables()).filter(({ name }) => names.includes(name));
    const results = await program.expand(await program.evaluate('query, results'));
    await assertEvaluateBack(program, [...(await everyRow(program, locals, 2)), ...results]);
  });
});

describe('looking at objects', () => {
  it('leaves the program as it was', async () => {
    const program = await debug(fixture, { breakAt: 'look' });
    await everyRow(program, await program.localVariables(), 2);
    await resultsOf(program, 'squares');
    assert.equal((await program.evaluate('hostile.Counting', { context: 'hover' })).result, '1');
    for (const context of ['hover', 'clipboard']) {
      await assert.rejects(program.evaluate('hostile.Printing', { context }), /without running code/);
    }
    assert.equal(await program.runToEnd(), 0);
    assert.equal(program.output.stdout, 'looked\n0 reads, 0 produced\n');
  });

  it('refuses a reference from an earlier stop', async function () {
    skipOn(this, 'dump', 'each dump has references of its own');
    const program = await debug(fixture, { breakAt: ['look', 'later'] });
    const customer = await program.variable('customer');
    await program.continue();
    await program.childVariables('customer');
    await assert.rejects(program.expand(customer), /earlier stop/);
  });

  it('uses no display or proxy with showRawValues', async () => {
    const launch = { expressionEvaluationOptions: { showRawValues: true } };
    const program = await debug(fixture, { breakAt: 'look', launch });
    assert.equal(await program.valueOf('order'), '{Shop.Order}');
    assert.deepEqual(await program.children('shelf'), { goods: '{string[2]}' });
  });

  it('uses no ToString without allowToString', async () => {
    const launch = { expressionEvaluationOptions: { allowToString: false } };
    const { money, foreign } = await (await debug(fixture, { breakAt: 'look', launch })).locals();
    assert.deepEqual([money, foreign], ['{Shop.Money}', 'foreign 5']);
  });
});
