import assert from 'node:assert/strict';
import { debug } from '../../support';
import { exceptionInfo } from '../../support/exceptions';

const notSet = 'Object reference not set to an instance of an object.';

describe('what an editor draws of an exception', () => {
  it('has its causes, the reference that was null if that is certain, and no lines of the framework', async () => {
    const program = await debug('exceptions/Causes', { exceptionFilters: ['all'] });
    const next = async () => program.continue().then(() => exceptionInfo(program));
    const named = `${notSet} order.Buyer.Address is null.`;
    assert.equal(program.stopped.text, `System.NullReferenceException: ${named}`);
    await program.evaluate('order.Buyer.Address = "Mill Lane"', { context: 'repl' });
    assert.equal((await exceptionInfo(program)).description, named);

    const [own, aggregate, ...members] = (await next()).description?.split('\n') ?? [];
    assert.equal(own, 'no label');
    assert.match(aggregate, /^ ---> System\.AggregateException: /);
    assert.deepEqual(members, [` ---> System.NullReferenceException: ${named}`, ' ---> System.TimeoutException: late']);

    assert.equal((await next()).description, 'made up');
    assert.equal((await next()).description, notSet);

    const lines = (await next()).details?.stackTrace?.split('\n').map((line) => line.replace(/ in .*:line \d+$/, ''));
    assert.deepEqual(
      lines?.map((line) => line.replace(/\] (Int32\.Parse|Enumerable\.\w+).*/, '] …')),
      [
        '   [External Code] …',
        '   at Program.Main.lambda(string text)',
        '   [External Code] …',
        '   at Program.Main.Parsed()',
        '   at Program.Main(string[] args)',
      ],
    );
  });
});
