import assert from 'node:assert/strict';
import type { FrameFormat } from '../../../adapter/client/protocol';
import { compile, debug, debugOnce, isOn, isRuntimeAsync } from '../../support';
import { belowLabel, localsOf, outline } from './outline';

async function frames() {
  const vendor = await compile('stacks/Unsymbolled', { library: true, symbols: 'none' });
  return compile('stacks/Frames', { references: [vendor] });
}

const slot = 'Shelf<string>.Slot';
const put = `${slot}.Put<long?>`;

describe('threads and stacks', () => {
  describe('at a breakpoint on a second thread', () => {
    const stopped = debugOnce(frames, { breakAt: 'put' });

    it('names the threads', async () => {
      const { threads } = await stopped().client.request('threads', {});
      assert.equal(threads.find(({ id }) => id === stopped().threadId)?.name, 'Läufer 一');
      assert.equal(threads.find(({ id }) => id === stopped().mainThreadId)?.name, 'Main Thread');
    });

    it('names frames as the source does, with or without symbols, and folds the framework', async () => {
      const names = (await stopped().stack()).map(({ name }) => name);
      assert.deepEqual(names.slice(0, 7), [
        `${put}(int count, string label, out long? key, (int, string)[] pairs)`,
        `${slot}.Each.Local()`,
        'Pipeline.Guard(Action stage, int retries)',
        'Pipeline.Run(Action stage)',
        `${slot}.Each(int item)`,
        `${slot}.Count(int item)`,
        `${slot}.Total.get.lambda(int item)`,
      ]);
      assert.match(names[7], /^\[External Code\] Enumerable\.Sum/);
      assert.deepEqual(names.slice(8, 13), [
        `${slot}.Total.get()`,
        `${slot}.this[].get(int index)`,
        `${slot}.operator +(${slot} slot, int index)`,
        `${slot}.Slot(int size)`,
        'Frames.Main.lambda()',
      ]);
    });

    it('gives the full path, the line and the columns', async () => {
      const { path, line, column = 0 } = stopped().fixture.marker('put');
      const { source, endColumn, ...top } = stopped().topFrame;
      assert.deepEqual([source?.path, top.line, top.endLine, top.column], [path, line, line, column]);
      assert.equal(endColumn, column + 'Console.WriteLine(label);'.length);
      const placed = (await stopped().stack()).filter((frame) => frame.source);
      assert.deepEqual(
        outline(stopped(), placed),
        'put local iterator foreach select total indexer operator constructor start'.split(' '),
      );
    });

    it('shows the arguments of a frame without symbols', async () => {
      const guard = await stopped().frame(2);
      assert.deepEqual([guard.source, guard.line, guard.presentationHint], [undefined, 0, 'subtle']);
      assert.equal((await localsOf(stopped(), guard)).retries, '3');
    });

    it('shows the stack of another thread', async () => {
      assert.equal(outline(stopped(), await stopped().stack({ threadId: stopped().mainThreadId })).at(-1), 'join');
    });

    const formats: [FrameFormat, string][] = [
      [{ parameters: false }, put],
      [{ parameters: true, parameterTypes: true }, `${put}(int, string, out long?, (int, string)[])`],
      [{ parameterTypes: false }, `${put}(count, label, key, pairs)`],
      [{ parameterValues: true, hex: true }, `${put}(0x000000ff, "tea", null, {(int, string)[1]})`],
      [{ parameters: false, module: true }, `Frames.dll!Shop.${put}`],
      [{ parameters: false, module: true, namespaces: false }, `Frames.dll!${put}`],
      [{ parameters: false, typeArguments: false }, 'Shelf.Slot.Put'],
      [{ parameters: false, namespaces: true }, `Shop.${put}`],
    ];
    for (const [format, name] of formats) {
      it(`names a frame in the format ${JSON.stringify(format)}`, async () => {
        assert.equal((await stopped().stack({ levels: 1, format }))[0].name, name);
      });
    }

    it('gives folded frames and parameters their namespaces too', async () => {
      const names = (await stopped().stack({ format: { namespaces: true } })).map(({ name }) => name);
      assert.equal(names[3], 'Vendor.Pipeline.Run(System.Action stage)');
      assert.match(names[7], /^\[External Code\] System\.Linq\.Enumerable\.Sum/);
    });

    it('adds the line, and unfolds, on request', async () => {
      const stack = await stopped().stack({ format: { parameters: false, line: true, includeAll: true } });
      assert.equal(stack[0].name, `${put} Line ${stopped().line}`);
      assert.ok(stack.some(({ name }) => name.startsWith('Enumerable.Sum')));
      assert.ok(!stack.some(({ name }) => name.includes('External')));
    });

    it('refuses a thread that is not there, and a page that makes no sense', async () => {
      await assert.rejects(stopped().stack({ threadId: 1 }), /no thread 1/);
      await assert.rejects(stopped().stack({ startFrame: -1 }), /startFrame/);
    });
  });

  it('leaves out, in a catch or finally block, the frames that the exception has left', async () => {
    const markers = ['wrap', 'close', 'fallback'];
    const program = await debug('stacks/Handlers', { breakAt: markers });
    for (const [index, marker] of markers.entries()) {
      if (index > 0) await program.continue();
      assert.deepEqual(outline(program, await program.stack()), [marker, 'load']);
    }
    // Only the session that has stepped knows what was returned.
    if (isOn('dump')) return;
    await program.stepOut();
    assert.deepEqual([program.marker, await program.valueOf('$ReturnValue')], ['load', '5']);
  });

  it('walks a deep stack only as far as each page needs', async () => {
    const program = await debug(await frames(), { breakAt: 'bottom', launch: { args: ['deep'] } });
    const page = (startFrame: number, levels: number) =>
      program.client.request('stackTrace', { threadId: program.threadId, startFrame, levels });

    const first = await page(1, 19);
    assert.deepEqual(outline(program, first.stackFrames), Array(19).fill('descend'));
    assert.equal(first.totalFrames, undefined);

    const last = await page(5000, 20);
    assert.deepEqual([last.stackFrames.length, last.totalFrames], [3, 5003]);
    assert.equal((await localsOf(program, last.stackFrames[1])).depth, '5000');
    assert.deepEqual(await page(6000, 20), { stackFrames: [], totalFrames: 5003 });
  });

  it('shows an awaiting caller without symbols, every frame without Just My Code, and a new name', async () => {
    const program = await debug(await frames(), {
      breakAt: ['resumed', 'end'],
      launch: { justMyCode: false, decompile: false },
    });
    const stack = await program.stack();
    const [caller] = belowLabel(stack);
    assert.match(caller.name, /^Pipeline\.RunAsync\(.* stage, string name\)$/);
    const { name, started } = await localsOf(program, caller);
    // Without symbols, only the fields of a state machine have the names of locals.
    assert.deepEqual([name, started], ['"stage"', isRuntimeAsync ? undefined : '5']);
    const names = stack.map(({ name }) => name).join('\n');
    assert.match(names, /TaskCompletionSource\.SetResult\(\)/);
    assert.doesNotMatch(names, /External Code|d__/);

    await program.continue();
    const { threads } = await program.client.request('threads', {});
    assert.equal(threads.find(({ id }) => id === program.mainThreadId)?.name, 'Renamed');
  });
});
