// The helper process, and what uses it beside the console.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { platform } from '../../../adapter/platform';
import {
  compile,
  debug,
  debugOnce,
  eventually,
  isRunning,
  type Program,
  sharpstep,
  sharpstepScript,
  temporaryDirectory,
} from '../../support';
import { descendantsOf } from '../../support/processes';

function helpersOf({ client }: Program): number[] {
  const isHelper = (pid: number) => platform.processes.find(pid)?.argv.at(-1)?.endsWith('Sharpstep.Roslyn.dll');
  return descendantsOf(client.adapter.pid ?? assert.fail())
    .map(({ pid }) => pid)
    .filter(isHelper);
}

describe('the compiler process', () => {
  const program = debugOnce('compiled/Desk', { breakAt: 'work' });

  it('starts only for what the reader declines, and lets other requests be answered meanwhile', async () => {
    await program().locals();
    assert.equal(await program().valueOf('orders[1].Total + first'), '26');
    // What the pointer comes to rest on in a source file.
    for (const word of [
      'numbers.Sum',
      'Console',
      'System.Linq',
      'foreach',
      'new',
      'missing',
      'orders.Totl',
      'first = 2',
      'calls++',
    ])
      await assert.rejects(program().evaluate(word, { context: 'hover' }), word);
    assert.deepEqual(helpersOf(program()), []);

    const watch = program().valueOf('numbers.Sum()');
    const other = program().valueOf('first');
    assert.equal(await Promise.race([watch, other]), '1');
    assert.equal(await watch, '6');
  });

  it('is not asked again for the same expression, and starts again after it has died', async () => {
    assert.equal(await program().valueOf('numbers.Sum()'), '6');
    await program().evaluate('var lasting = numbers.Max()', { context: 'repl' });
    const [helper] = helpersOf(program());
    process.kill(helper, 'SIGKILL');
    assert.ok(await eventually(() => !isRunning(helper)));
    assert.equal(await program().valueOf('numbers.Sum()'), '6');
    assert.deepEqual(helpersOf(program()), []);
    assert.equal(await program().valueOf('numbers.Sum(number => number * lasting)'), '18');
    assert.equal(helpersOf(program()).length, 1);
  });

  it('gives new values to variables', async () => {
    const frameId = program().topFrame.id;
    const [{ variablesReference }] = (await program().client.request('scopes', { frameId })).scopes;
    const set = (name: string, value: string) =>
      program().client.request('setVariable', { variablesReference, name, value });
    assert.equal((await set('kept', 'orders.Count(order => order.Customer == "Ada")')).value, '2');
    assert.equal((await set('orders', '[.. orders, new(4, 1m, "Cy")]')).value, 'Count = 4');
    assert.equal((await set('range', '(numbers.Min(), 9)')).value, '(Low: 1, High: 9)');
    await assert.rejects(
      set('kept', 'orders.First()'),
      /CS0029: Cannot implicitly convert type 'Office.Order' to 'int'/,
    );
    await program().client.request('setExpression', {
      frameId,
      expression: 'numbers[orders.Count(_ => false)]',
      value: '9',
    });
    assert.equal(await program().valueOf('numbers[0] + kept + orders[3].Id'), '15');
  });
});

describe('the assemblies of old expressions', () => {
  it('are unloaded', async () => {
    const program = await debug('compiled/Desk', { breakAt: 'work', launch: { args: ['count'] } });
    for (let count = 0; count < 100; count++)
      assert.equal(await program.valueOf(`_ = new { Item${count} = first }`), `{ Item${count} = 1 }`);
    assert.equal(await program.runToEnd(), 0);
    const loaded = Number(/^(\d+) expressions$/m.exec(program.output.stdout)?.[1]);
    assert.ok(loaded <= 32, `${loaded} are loaded`);
  });
});

describe('an assembly whose file has been renamed', () => {
  it('takes compiled expressions in its frames, and from those of others', async () => {
    const args = [path.join(temporaryDirectory(), 'Copy.dll')];
    fs.copyFileSync((await compile('compiled/Plugin', { library: true, symbols: 'embedded' })).dll, args[0]);
    const program = await debug('compiled/Desk', { functionBreakpoints: ['Plugin.Run'], launch: { args } });
    assert.equal(await program.valueOf('Notes.Count() + name.Count()'), '5');
    const host = (await program.stack()).findIndex(({ name }) => name.includes('RunPlugin'));
    assert.equal(await program.valueOf('nameof(Plugin.Run).Count()', host), '3');
  });
});

describe('compiled expressions at breakpoints', () => {
  it('are conditions and parts of messages', async () => {
    const program = await debug('compiled/Desk', {
      breakAt: [
        {
          marker: 'work',
          logMessage: '{orders.Sum(order => order.Total)} for {orders.Select(order => order.Customer).First(), nq}',
        },
        { marker: 'round', condition: 'seen.Count(each => each % 2 == 0) == 10' },
      ],
    });
    assert.equal(await program.valueOf('round'), '21');
    assert.match(program.output.console, /^40 for Ada$/m);
    // The three were interpreted, so this is the first that the program loads.
    assert.equal(await program.valueOf('new[] { Expressions() }[0]'), '1');

    await program.setBreakpoints({ marker: 'round', condition: 'seen.Sum()' });
    assert.match(
      (await program.continue()).description ?? '',
      /CS0029: Cannot implicitly convert type 'int' to 'bool'/,
    );
  });

  it('are printed by trace', async () => {
    const desk = await compile('compiled/Desk');
    const { path: file, line } = desk.marker('work');
    const print = ['--print', 'orders.Where(order => order.Total > 6).Select(order => order.Id).ToArray()'];
    const { stdout } = await sharpstep(['trace', desk.dll, '--at', `${file}:${line}`, ...print]);
    assert.match(stdout, /ToArray\(\) = .*\{ 1, 2 \}$/m);
  });
});

describe('an installation without the compiler', () => {
  it('says why an expression fails, and still reads the others', async () => {
    const [original, copy] = [path.dirname(sharpstepScript), temporaryDirectory()];
    fs.cpSync(original, copy, { recursive: true, filter: (file) => file !== path.join(original, 'roslyn') });
    const script = path.join(copy, path.basename(sharpstepScript));
    const program = await debug('compiled/Desk', { breakAt: 'work', adapter: { script } });
    await assert.rejects(
      program.valueOf('numbers.Sum()'),
      /no method named 'Sum'.*compiler is not available: its files are missing/,
    );
    assert.equal(await program.valueOf('numbers[0] + first'), '4');
    const { targets } = await program.client.request('completions', {
      text: 'ord',
      column: 4,
      frameId: program.topFrame.id,
    });
    assert.deepEqual(
      targets.map(({ label }) => label),
      ['orders'],
    );
  });
});
