import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, start, temporaryDirectory } from '../../support';
import { allStops } from '../../support/hits';

const logged = (text: string) => text.split('\n').filter((line) => line.startsWith('>'));

describe('conditions, hit counts and logpoints', () => {
  const cases: [options: object, ids: number[]][] = [
    [{ condition: 'id % 4 == 0' }, [4, 8]],
    [{ condition: 'order.Title == "order 7" || note is null' }, [4, 7]],
    [{ hitCondition: '5' }, [5]],
    [{ hitCondition: '== 5' }, [5]],
    [{ hitCondition: '>8' }, [9, 10]],
    [{ hitCondition: '>=8' }, [8, 9, 10]],
    [{ hitCondition: '%5' }, [5, 10]],
    [{ condition: 'id % 2 == 1', hitCondition: '%2' }, [3, 7]],
  ];
  for (const [options, ids] of cases) {
    it(`${JSON.stringify(options)} stops at ${ids.join(', ')}`, async () => {
      const program = await start('breakpoints/Hits', { breakAt: { marker: 'post', ...options } });
      assert.deepEqual(await allStops(program, async () => Number(await program.valueOf('id'))), ids);
    });
  }

  it('leave a statement that reads a static to see its value of the moment', async () => {
    const program = await debug('breakpoints/Statics', { breakAt: 'read', when: 'count == 2' });
    await program.evaluate('count = 10', { context: 'repl' });
    await program.runToEnd();
    assert.equal(program.output.stdout, '12\n');
  });

  it('leave a call that passes such a statement to see it too', async () => {
    const program = await debug('breakpoints/Statics', { breakAt: 'read', when: 'count == 3' });
    for (let call = 0; call < 3; call++) await program.evaluate('Count()', { context: 'repl' });
    await program.runToEnd();
    assert.equal(program.output.stdout, '7\n');
  });

  const broken: [condition: string, id: string, why: RegExp][] = [
    ['id + 1', '1', /of type int, not bool/],
    ['missing > 1', '1', /missing/],
    ['id ==', '1', /"id ==" could not be evaluated/],
    ['note.Length > 5', '4', /null/i],
  ];
  for (const [condition, id, why] of broken) {
    it(`stops and says why at the condition ${condition}`, async () => {
      const program = await debug('breakpoints/Hits', { breakAt: 'post', when: condition });
      assert.equal(await program.valueOf('id'), id);
      assert.match(program.stopped.description ?? '', why);
      assert.match(program.output.console, why);
    });
  }

  it('refuses a hit count that it cannot read, and keeps the other breakpoints', async () => {
    const breakAt = [{ marker: 'post', hitCondition: 'often' }, { marker: 'post', hitCondition: '%0' }, 'post'];
    const program = await debug('breakpoints/Hits', { breakAt });
    assert.deepEqual(
      program.breakpoints.map(({ verified }) => verified),
      [false, false, true],
    );
    assert.match(program.breakpoints[0].message ?? '', /"often" is not understood/);
  });

  it('logs in order with the output, with a condition and a hit count, and never stops', async () => {
    const logMessage = '> {order.Title}, {id * 8,h}, \\{id\\}, {note.Length}, {"}"} #$HITCOUNT';
    const program = await start('breakpoints/Hits', {
      breakAt: { marker: 'post', condition: 'id > 2', hitCondition: '<3', logMessage },
    });
    assert.equal(await program.runToEnd(), 0);
    const [third, fourth, ...rest] = logged(program.output.console);
    assert.equal(third, '> order 3, 0x00000018, {id}, 2, } #1');
    assert.match(fourth, /^> order 4, 0x00000020, \{id\}, <error: .*null.*>, \} #2$/i);
    assert.deepEqual(rest, []);
    assert.match(
      program
        .events('output')
        .map(({ output }) => output)
        .join(''),
      /posted 2\n> order 3.*\nposted 3\n/,
    );
  });

  it('takes the widths and formats of an interpolated string', async () => {
    const logMessage =
      '> {id:D3}|{id,3}|{note.Count(c => c > 0),-3:X2}|{note.Any(c => c > 0) ? id : 0}|{note?.Length:D2}';
    const program = await start('breakpoints/Hits', { breakAt: { marker: 'post', hitCondition: '1', logMessage } });
    await program.runToEnd();
    assert.deepEqual(logged(program.output.console), ['> 001|  1|02 |1|02']);
  });

  it('fills in the $ tokens', async () => {
    const logMessage = '> $FUNCTION|$CALLER|$FILEPOS|$TNAME|$TID|$PID|$PNAME|$ADDRESS|$TICK|$OTHER$CALLSTACK';
    const program = await start('breakpoints/Hits', { breakAt: { marker: 'post', hitCondition: '1', logMessage } });
    await program.runToEnd();
    const post = 'Books.Post(Order order, string note)';
    const main = 'Program.Main(string[] args)';
    const { path, line } = program.fixture.marker('post');
    const fields = logged(program.output.console)[0].slice(2).split('|');
    assert.deepEqual(fields.slice(0, 7), [
      post,
      main,
      `${path}:${line}`,
      'clerk',
      `${program.mainThreadId}`,
      `${program.pid}`,
      'dotnet',
    ]);
    assert.match(fields.slice(7).join('|'), /\+ IL_[0-9a-f]{4}\|\d+\|\$OTHER$/);
    assert.ok(program.output.console.includes(`\n\t${post}\n\t${main}\n`));
  });

  it('keeps the id and the count of a breakpoint that is sent again unchanged', async () => {
    const every = { marker: 'post', hitCondition: '%3' };
    const program = await debug('breakpoints/Hits', { breakAt: [every, { marker: 'post', condition: 'id == 2' }] });
    const [{ id }] = program.breakpoints;
    assert.equal((await program.setBreakpoints(every))[0].id, id);
    await program.continue();
    assert.deepEqual([await program.valueOf('id'), program.stopped.hitBreakpointIds], ['3', [id]]);
  });
});

describe('breakpoints among many threads', () => {
  it('reports every hit, one stop at a time', async () => {
    const program = await start('breakpoints/Crowd', { breakAt: 'work', launch: { args: ['5'] } });
    const keys = await allStops(program, () => program.valueOf('key'));
    assert.equal(keys.length, 40);
    assert.equal(new Set(keys).size, 40);
  });

  it('drops the waiting hits of a breakpoint that has been removed', async () => {
    const program = await debug('breakpoints/Crowd', { breakAt: 'work', launch: { args: ['50'] } });
    await program.setBreakpoints([]);
    assert.equal(await program.runToEnd(), 0);
  });

  it('can be changed while the program runs and hits them', async () => {
    const done = path.join(temporaryDirectory(), 'done');
    const program = await debug('breakpoints/Crowd', { breakAt: 'work', launch: { args: ['2000000000', done] } });
    await program.setBreakpoints({ marker: 'work', condition: 'key < 0' });
    await program.resume();
    for (let round = 0; round < 30; round++) {
      await program.setBreakpoints(round % 3 === 0 ? [] : { marker: 'work', condition: `key < -${round}` });
    }
    await program.setBreakpoints('work');
    await program.nextStop();
    assert.equal(program.marker, 'work');
    await program.setBreakpoints([]);
    fs.writeFileSync(done, '');
    assert.equal(await program.runToEnd(), 0);
  });
});
