import assert from 'node:assert/strict';
import { debug, debugOnce, isOn, type Program } from '../../support';

const refusal = /It was not run: it recurses without end/;

const enter = async (program: Program, line: string): Promise<string> =>
  (await program.evaluate(line, { context: 'repl' })).result;

describe('recursion in a call', () => {
  describe('on a small stack', () => {
    const program = debugOnce('calls/Recursion', { breakAt: 'small' });
    const expanded = async (...names: [string, string]): Promise<string> =>
      (await program().expand(await program().variable(...names)))[0].value;

    const runaways = [
      'Deep(0)',
      'ring.Size',
      'ring.ToString()',
      'Grow("")',
      'spin(0)',
      'new Nest()',
      'Unready.Value',
      'ring.Mark = 1',
      'Sum(100_000)',
      'Directory.Exists("/") && Deep(0) > 0',
      'new[] { 1 }.Sum(each => Deep(each) + ring.Length)',
      'int Own(int n) => Own(n + 1) + 1; Own(0)',
    ];
    for (const line of runaways) it(`does not run ${line}`, () => assert.rejects(enter(program(), line), refusal));

    it('does not run a lazy getter that never ends, and runs one that does', async () => {
      assert.match(await expanded('ring', 'Length'), refusal);
      assert.equal(await expanded('chain', 'Length'), '3000');
    });

    const ending = [
      ['CountDown()', '3000'],
      ['NativeAtEnd(1000)', '1000'],
      ['NativeThroughout(500)', '500'],
      ['new[] { 1000 }.Sum(each => Sum(each))', '500500'],
    ];
    for (const [expression, value] of ending) {
      it(`gives ${expression}`, async () => assert.equal(await program().valueOf(expression), value));
    }
  });

  it('is aborted in time where the interpreter cannot follow it', async () => {
    const program = await debug('calls/Recursion', { breakAt: 'small' });
    await assert.rejects(program.valueOf('NativeThroughout(-1)'), /stack overflow was near and was aborted/);
    assert.equal(await program.runToEnd(), 0);
  });

  it("is not run by a condition, and may go as deep as the main thread's stack", async () => {
    const program = await debug('calls/Recursion', { breakAt: 'main', when: 'Deep(0) > 0' });
    assert.match(program.stopped.description ?? '', refusal);
    // That stack has 8 MB on Linux, and 1.5 on Windows.
    const depth = isOn('win32') ? 8000 : 50_000;
    assert.equal(await program.valueOf(`Sum(${depth})`), String((depth * (depth + 1)) / 2));
    assert.equal(await program.runToEnd(), 0);
  });
});
