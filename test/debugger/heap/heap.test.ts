import assert from 'node:assert/strict';
import path from 'node:path';
import type { RootsArguments } from '../../../adapter/client/protocol';
import { debug, debugOnce, type Program, skipOn, temporaryDirectory } from '../../support';
import { openDump } from '../../support/dumps';

/** By the class of the fixture that is held so. */
const PATHS: Record<string, string | RegExp> = {
  Line: 'Cache.Entries → [3] → Order.Lines → [0]',
  InDictionary: 'Cache.ByName → ["tea"]',
  InConcurrent: 'Cache.ById → [7]',
  AsKey: 'Cache.Counts → a key',
  InSorted: 'Cache.Sorted → [8]',
  InQueue: 'Cache.Waiting → [1]',
  InLinkedList: 'Cache.Recent → [2]',
  InNested: 'Cache.Nested → [1] → [0]',
  InImmutable: 'Cache.Frozen → [0]',
  InStructArray: 'Cache.Slots → [2].Right',
  InStruct: 'Cache.pair → Slot.Left',
  InWeakTable: 'Cache.Entries → [1] → its value in a ConditionalWeakTable',
  InGeneric: 'Pool<Order>.Spare → [0]',
  AtEnd: 'Cache.chain → Node.Next × 500 → Node.Load',
  InClosure: 'Cache.callback → Target → captured in Cache.Fill',
  Subscriber: 'Cache.Changed → [1] → Target',
  InAwait: / → awaited in Cache\.WaitAsync$/,
  OfThread: 'Cache.current on Main Thread',
  ByHandle: 'a GC handle',
  InLocal: 'local in Work.Run',
  InSpan: 'cells in Work.Run → [2]',
};

const rootsIn = ({ client }: Program, query: RootsArguments) => client.request('sharpstep/roots', query);

async function typeIn({ client }: Program, name: string) {
  const { types } = await client.request('sharpstep/heap', { filter: name.toUpperCase() });
  return types.find((type) => type.name === name) ?? assert.fail(`The heap has no ${name}.`);
}

async function assertPaths(program: Program): Promise<void> {
  const wrong: string[] = [];
  for (const [type, expected] of Object.entries(PATHS)) {
    const { paths, count, unreachable } = await rootsIn(program, { type });
    const texts = paths.map(({ text }) => text);
    const isFound = texts.some((text) => (typeof expected === 'string' ? text === expected : expected.test(text)));
    if (!isFound || count !== 1 || unreachable !== 0)
      wrong.push(`${type}: ${unreachable} of ${count}, ${texts.join('; ')}`);
  }
  assert.deepEqual(wrong, []);
}

describe('the heap', () => {
  // With that much room for new objects, nothing is collected before the program asks for it.
  const program = debugOnce('heap/Hoard', {
    breakAt: ['full', 'grown'],
    launch: { env: { DOTNET_GCgen0size: '4000000' } },
    client: { supportsProgressReporting: true },
  });

  it('lists its types by size, with no change the first time', async () => {
    const { types, count, bytes, countChange } = await program().client.request('sharpstep/heap', {});
    assert.equal(countChange, undefined);
    const sum = (amounts: number[]): number => amounts.reduce((all, each) => all + each, 0);
    assert.deepEqual([sum(types.map((type) => type.count)), sum(types.map((type) => type.bytes))], [count, bytes]);
    assert.ok(types.every((type, index) => index === 0 || type.bytes <= types[index - 1].bytes));
    const node = types.find(({ name }) => name === 'Node');
    assert.deepEqual([node?.count, node?.bytes], [501, 501 * 32]);
    await program().waitUntil('the end of its progress', () => program().events('progressEnd').length > 0);
    assert.ok(
      program()
        .events('progressStart')
        .some(({ title, cancellable }) => title === 'Counting objects' && cancellable),
    );
  });

  it("opens a type's objects like any value", async () => {
    const orders = await program().expand(await typeIn(program(), 'Order'));
    const idOf = async (order: (typeof orders)[number]) =>
      (await program().expand(order)).find(({ name }) => name === 'Id')?.value;
    assert.deepEqual((await Promise.all(orders.map(idOf))).sort(), ['-1', '0', '1', '2', '3', '4']);
    const page = await program().expand(await typeIn(program(), 'Node'), { filter: 'indexed', start: 499, count: 10 });
    assert.deepEqual(
      page.map(({ name, type }) => `${type} ${name}`),
      ['Node [499]', 'Node [500]'],
    );
  });

  it("gives the paths from roots in the program's own names", () => assertPaths(program()));

  it('has no path to what only a weak reference leads to', async () => {
    assert.deepEqual(await rootsIn(program(), { type: 'Held.Garbage' }), { count: 1, unreachable: 1, paths: [] });
  });

  it('groups the objects that are held in one way, the most first', async () => {
    const { paths, count } = await rootsIn(program(), { type: 'Order' });
    assert.equal(count, 6);
    assert.deepEqual([paths[0].text, paths[0].count, paths[0].kind], ['Cache.Entries → [0]', 5, 'static']);
    assert.ok(paths.some(({ text, threadId }) => text === 'stray in Work.Run' && threadId === program().threadId));
    const chained = await rootsIn(program(), { type: 'Node' });
    assert.deepEqual(
      chained.paths.map(({ text, count }) => `${count} ${text}`),
      ['500 Cache.chain → Node.Next', '1 Cache.chain'],
    );
  });

  it('finds what holds a variable, beside the variable itself', async () => {
    const { variablesReference } = await program().variable('order');
    const own = await program().variable('order', 'Lines');
    const queries = [
      { expression: 'order.Lines' },
      { variablesReference, name: 'Lines' },
      { variablesReference: own.variablesReference },
    ];
    for (const query of queries) {
      const { paths } = await rootsIn(program(), query);
      assert.deepEqual(
        paths.map(({ text }) => text),
        ['order in Work.Run → Order.Lines', 'Cache.Entries → [3] → Order.Lines'],
      );
      assert.deepEqual(
        paths[1].steps.map(({ value }) => value),
        ['Count = 5', 'Order { Lines = {Count = 1} }', 'Count = 1'],
      );
    }
  });

  it('says what is wrong with a question', async () => {
    await assert.rejects(
      rootsIn(program(), { type: 'InDict' }),
      /no object of a type named 'InDict'.*Held\.InDictionary/,
    );
    await assert.rejects(rootsIn(program(), {}), /Give a "type"/);
    for (const expression of ['order.Id', 'new Order(1)', '(Order)null'])
      await assert.rejects(rootsIn(program(), { expression }), /is no object of the program's/);
  });

  it('can be cancelled', async () => {
    const { client, topFrame } = program();
    const [waiting, searching] = [new AbortController(), new AbortController()];
    // The engine is kept busy until the search's own cancellation has come.
    const expression = 'Enumerable.Range(0, int.MaxValue).Count(n => n < 0)';
    const busy = client.request('evaluate', { expression, frameId: topFrame.id, context: 'hover' }, waiting.signal);
    await program().waitUntil('progress', () =>
      program()
        .events('progressStart')
        .some(({ title }) => title === 'Evaluating'),
    );
    const search = client.request('sharpstep/roots', { type: 'Order' }, searching.signal);
    searching.abort();
    waiting.abort();
    await Promise.all([assert.rejects(search, /cancelled/), assert.rejects(busy, /cancelled/)]);
  });

  it('is the same in a dump', async function () {
    skipOn(this, 'win32', 'minidumps are refused');
    skipOn(this, 'qemu', 'createdump needs ptrace');
    const file = path.join(temporaryDirectory(), 'hoard.dmp');
    const held = async ({ client }: Program) =>
      (await client.request('sharpstep/heap', { filter: 'Held.' })).types.map(({ name, count, bytes }) => [
        name,
        count,
        bytes,
      ]);
    const live = await held(program());
    await program().client.request('sharpstep/saveDump', { path: file });
    const dumped = await openDump(file, program().fixture);
    assert.deepEqual(await held(dumped), live);
    assert.equal((await dumped.expand(await typeIn(dumped, 'Order'))).length, 6);
    await assertPaths(dumped);
  });

  it('keeps an object in view through a collection, and does not keep garbage alive', async () => {
    const [[line], [garbage]] = [
      await program().expand(await typeIn(program(), 'Held.Line')),
      await program().expand(await typeIn(program(), 'Held.Garbage')),
    ];
    assert.deepEqual([line.type, garbage.type], ['Held.Line', 'Held.Garbage']);
    const list = await typeIn(program(), 'Order');
    const ids = async () =>
      Promise.all(
        (await program().expand(list)).map(
          async (order) => (await program().expand(order)).find(({ name }) => name === 'Id')?.value,
        ),
      );
    const before = await ids();
    await program().evaluate('GC.Collect()', { context: 'repl' });
    assert.deepEqual(await ids(), before);
    const { count, countChange, bytesChange } = await typeIn(program(), 'Held.Garbage');
    assert.deepEqual([count, countChange, bytesChange], [0, -1, -24]);
  });

  it('tells the change since it was last asked', async () => {
    await typeIn(program(), 'Order');
    await program().continueTo('grown');
    const { count, countChange, bytesChange } = await typeIn(program(), 'Order');
    assert.deepEqual([count, countChange, bytesChange], [106, 100, 3200]);
    assert.equal((await typeIn(program(), 'Order')).countChange, 0);
  });
});

describe('the heap of the server GC', () => {
  it('has the same paths, whichever processor its handles were made on', async () => {
    const env = { DOTNET_gcServer: '1', DOTNET_GCDynamicAdaptationMode: '1' };
    const program = await debug('heap/Hoard', { breakAt: 'full', launch: { env } });
    await assertPaths(program);
    const { assumptions } = await program.client.request('sharpstep/assumptions', {});
    assert.notEqual(assumptions.find(({ name }) => name === 'handleTables')?.state, 'failed its check');
  });
});
