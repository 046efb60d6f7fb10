import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import { CommandRun, compile, exitCodes, type Fixture, isOn, sharpstep, skipOn, temporaryDirectory } from '../support';

describe('sharpstep trace', () => {
  let basket: Fixture;
  before(async () => (basket = await compile('trace/Basket')));

  const place = (marker: string) => `Basket.cs:${basket.marker(marker).line}`;
  const at = (marker: string) => ['--at', `${basket.marker(marker).path}:${basket.marker(marker).line}`];
  const trace = (...args: string[]) => sharpstep(['trace', basket.dll, ...args]);
  const startTrace = (...args: string[]) => new CommandRun(['trace', basket.dll, ...args]);

  it("prints the place, the source and the values of each hit, in order with the program's output", async () => {
    const run = await trace(...at('add'), '--print', 'price', '--print', 'Total');
    const hit = (price: number, total: number) =>
      `adding ${price}\n\n${place('add')}  Total += price; // @add\n  price = ${price}\n  Total = ${total}\n`;
    assert.equal(run.stdout, hit(3, 0) + hit(4, 3));
    assert.equal(run.stderr, 'filled\n');
    assert.equal(await run.exitCode(), 7);
  });

  it('prints the locals by default, with objects opened', async () => {
    const { stdout } = await trace(...at('add'));
    assert.match(stdout, /^ {2}this = Basket \{ Owner = Customer \{ Name = "Ada" \}, Total = 3 \}\n {2}price = 4$/m);
  });

  it('cuts a long array and a circle short', async () => {
    const [{ values }] = (await trace(...at('filled'), '--json')).records;
    assert.match(values.squares, /\{ 0, 1, 4, 9, .*, 121, … \}$/);
    assert.equal(values.ring, 'Ring { Next = Ring { Next = Ring { Next = Ring { Next = {Ring} } } } }');
  });

  it('prints the stack', async () => {
    const { stdout } = await trace(...at('add'), '--stack');
    assert.match(
      stdout,
      new RegExp(`at Basket.Add\\(int price\\) in ${place('add')}\n  at .*Main.* in Basket.cs:\\d+`),
    );
  });

  it('keeps standard output to one JSON object a hit', async () => {
    const run = await trace(...at('add'), ...at('filled'), '--print', 'price', '--json', '--stack');
    const [first, second, third] = run.records;
    assert.equal(run.records.length, 3);
    assert.deepEqual(
      [first.event, first.place, first.file, first.source],
      ['hit', place('add'), basket.sources[0], 'Total += price; // @add'],
    );
    assert.equal(first.stack[0].method, 'Basket.Add(int price)');
    assert.deepEqual([first.values, second.values], [{ price: '3' }, { price: '4' }]);
    assert.match(third.values.price, /^<error: .*price/);
    assert.equal(run.stderr, 'adding 3\nadding 4\nfilled\n');
  });

  it('finds a file by its bare name', async () => {
    const cwd = path.dirname(path.dirname(basket.sources[0]));
    const run = await sharpstep(['trace', path.relative(cwd, basket.dll), '--at', place('filled'), '--json'], { cwd });
    assert.equal(run.records[0].file, basket.sources[0]);
  });

  it('gives the program its arguments and its input', async () => {
    const run = startTrace(...at('echo'), '--print', 'input', '--', 'echo', '--json', '$HOME "a b"', '');
    // On Windows the program reads in the code page of the terminal, whichever that is.
    const word = isOn('win32') ? 'hello' : 'grüß';
    run.process.stdin.end(`${word}\n`);
    await run.exitCode();
    assert.ok(run.stdout.endsWith(`input = "${word}"\n${word}|--json|$HOME "a b"|\n`), run.stdout);
  });

  it('reports the exception that nothing caught, and no other', async () => {
    const run = await trace(...at('echo'), '--json', '--', 'crash');
    const [crash, ...others] = run.records;
    assert.deepEqual([crash.event, crash.place, crash.values.price], ['exception', place('refuse'), '-2']);
    assert.match(run.stderr, /System.ArgumentException: No refund of 2\./);
    assert.deepEqual(others, []);
    assert.equal(await run.exitCode(), exitCodes.unhandled >>> 0);
  });

  it('says why a place printed nothing', async () => {
    const stranger = path.join(temporaryDirectory(), 'Stranger.cs');
    fs.writeFileSync(stranger, 'return 1;');
    const { stderr } = await trace(...at('echo'), ...at('add'), '--at', `${stranger}:1`);
    const [notReached, notBound, ...others] = stderr.match(/^sharpstep: .*/gm) ?? [];
    assert.equal(notReached, `sharpstep: The program did not reach ${place('echo')}.`);
    assert.match(notBound, /No breakpoint could be set at Stranger.cs:1\. \w+/);
    assert.deepEqual(others, []);
  });

  it('ends everything on Ctrl+C', async () => {
    const run = startTrace(...at('filled'), '--', 'wait');
    await run.waitFor(/waiting/);
    await run.pressControlC();
    assert.equal(await run.exitCode(), 130);
    assert.equal(run.stderr, 'filled\n');
  });

  it('ends everything on SIGTERM, in the middle of a stream of hits', async function () {
    skipOn(this, 'win32', 'it has no such signal');
    const run = startTrace(...at('add'), '--', 'forever');
    await run.waitFor(/price = 0/);
    run.process.kill('SIGTERM');
    assert.equal(await run.exitCode(), 143);
    assert.equal(run.stderr, 'filled\n');
  });

  it('ends quietly when its reader goes', async () => {
    const run = startTrace(...at('add'), '--', 'forever');
    await run.waitFor(/price = 0/);
    run.process.stdout.destroy();
    assert.equal(await run.exitCode(), 141);
    assert.equal(run.stderr, 'filled\n');
  });

  it('refuses a file that is not a .NET program', async () => {
    const run = await sharpstep(['trace', process.execPath + '.missing', ...at('add')]);
    assert.match(run.stderr, /^sharpstep: .*missing does not exist/);
    const notes = path.join(temporaryDirectory(), 'notes.dll');
    fs.writeFileSync(notes, 'notes');
    const refused = await sharpstep(['trace', notes, ...at('add')]);
    assert.match(refused.stderr, /^sharpstep: .*notes.dll is not a \.NET/);
    assert.deepEqual([await run.exitCode(), await refused.exitCode()], [1, 1]);
  });

  it('asks for a place', async () => {
    assert.match((await trace()).stderr, /--at <file:line>' not specified/);
  });

  it('tells its version and its commands', async () => {
    assert.equal((await sharpstep(['--version'])).stdout, `${version}\n`);
    assert.match((await sharpstep(['--help'])).stdout, /dap [^]*trace /);
  });
});
