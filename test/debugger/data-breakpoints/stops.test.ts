import assert from 'node:assert/strict';
import { initialize } from '../../../adapter/client/start-up';
import { compile, debug, debugOnce } from '../../support';
import { changes, dataInfo, watch } from '../../support/data-breakpoints';
import { Program } from '../../support/program';

const fixture = 'data-breakpoints/Lives';
const where = ({ marker, stopped }: Program): string => `${marker} ${stopped.reason}`;

describe('data breakpoints', () => {
  it('are set on a row of the variables, and get along with steps and line breakpoints', async () => {
    const program = await debug(fixture, { breakAt: ['first', 'second'] });
    assert.equal(program.capabilities.supportsDataBreakpoints, true);
    const { variablesReference } = await program.variable('item');
    const ask = (name: string) => program.client.request('dataBreakpointInfo', { variablesReference, name });
    const infos = [await ask('Count'), await ask('Label')];
    assert.deepEqual(
      { ...infos[0], dataId: '' },
      { dataId: '', description: 'item.Count', accessTypes: ['write'], canPersist: false },
    );
    const { breakpoints } = await program.client.request('setDataBreakpoints', {
      breakpoints: infos.map(({ dataId }) => ({ dataId: dataId ?? '', accessType: 'write' as const })),
    });

    const marked = (await program.childVariables('item')).filter(({ presentationHint }) =>
      presentationHint?.attributes?.includes('hasDataBreakpoint'),
    );
    assert.deepEqual(
      marked.map(({ name }) => name),
      ['Count', 'Label'],
    );

    assert.deepEqual((await program.continue()).hitBreakpointIds, [breakpoints[0].id]);
    assert.equal(where(program), 'first data breakpoint');
    assert.equal(program.stopped.description, 'item.Count changed from 0 to 1.');
    const { $old, $new } = await program.locals();
    assert.deepEqual([$old, $new, await program.valueOf('$object == item')], ['0', '1', 'true']);
    await program.evaluate('Console.Write("")', { context: 'repl' });
    assert.equal((await program.stack())[0].line, program.line);

    const route: string[] = [];
    for (const move of ['continue', 'stepOver', 'stepOver', 'stepIn', 'stepOver', 'stepOver', 'stepOver'] as const) {
      await program[move]();
      route.push(where(program));
    }
    assert.deepEqual(route, [
      'second breakpoint',
      'second data breakpoint',
      'label step',
      'label data breakpoint',
      'after-label step',
      'undefined step',
      'after-reflection step',
    ]);
    const missed = /item\.Count changed from 2 to 30 before this stop\. The write could not be caught/;
    assert.match(program.stopped.description ?? '', missed);
    assert.match(program.output.console, missed);
  });

  it("take conditions and hit counts, and do not stop at the user's own changes", async () => {
    const program = await debug(fixture, { breakAt: ['after-reflection', 'before-await'] });
    await watch(
      program,
      { name: 'item.Count', condition: '$old == 8' },
      { name: 'item.Count', condition: 'Count % 2 == 0 && round > 2', hitCondition: '2' },
      { name: 'Item.Count', condition: 'new[] { 3 }.Any(each => each == $new) && Label == "a"' },
    );
    await program.client.request('setExpression', {
      expression: 'item.Count',
      value: '8',
      frameId: program.topFrame.id,
    });
    const seen = await changes(
      program,
      () => `${program.marker} ${program.stopped.description?.replace(/ in .*/, '.')}`,
    );
    assert.deepEqual(seen, [
      'loop item.Count changed from 8 to 1.',
      'loop Item.Count changed from 2 to 3.',
      'loop item.Count changed from 5 to 6.',
    ]);
    assert.equal(program.stopped.description, undefined);

    await watch(program, 'item.Count', 'item.Lazy', 'local');
    assert.equal(await program.valueOf('item.Count'), '6');
    await program.evaluate('item.Bump()', { context: 'repl' });
    await program.setBreakpoints('forget');
    assert.deepEqual(await changes(program, () => `${program.marker} ${program.stopped.description}`), [
      'hoisted local changed from 2 to 50.',
      'waker item.Count changed from 7 to 70.',
      'sleeper item.Lazy changed from null to "late".',
    ]);
    assert.match(program.output.console, /item\.Count changed from 6 to 7, by code that ran for an evaluation/);
    assert.doesNotMatch(program.output.console, /could not be caught/);
  });

  it('let the object be collected, follow writes in the framework, and tell the last change at the end', async () => {
    const program = await debug(fixture, { breakAt: ['forget', 'subscribe'] });
    const [{ id }] = await watch(program, 'kept.Self');
    await program.continue();
    assert.equal(where(program), 'subscribe breakpoint');
    assert.match(program.output.console, /The object of kept\.Self has been collected/);
    assert.equal(
      program.events('breakpoint').findLast(({ breakpoint }) => breakpoint.id === id)?.breakpoint.verified,
      false,
    );

    await watch(program, 'item.Changed', 'item.Tags.Count', 'item.Count');
    await program.continue();
    assert.equal(where(program), 'subscribe data breakpoint');
    assert.equal((await program.continue()).description, 'item.Tags.Count changed from 0 to 1.');
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.console, /item\.Count changed from 70 to 99 before/);
  });

  it('can be set by name before the program starts', async () => {
    const program = new Program(await compile(fixture));
    const initialization = await initialize(program.client, { clientID: 'sharpstep-tests' });
    await initialization.start('launch', { program: program.fixture.dll }, async () => {
      const { dataId, canPersist } = await program.client.request('dataBreakpointInfo', { name: 'Program.kept' });
      assert.ok(dataId && canPersist);
      await program.client.request('setDataBreakpoints', { breakpoints: [{ dataId, condition: 'kept == null' }] });
    });
    await program.nextStop();
    assert.equal(where(program), 'forget data breakpoint');
  });

  describe('are refused with the reason', () => {
    const program = debugOnce(fixture, { breakAt: 'before-wait' });
    for (const [name, reason] of [
      ['sleeper', /lives on the stack/],
      ['item.Doubled', /is computed/],
      ['item.Count + 1', /is computed/],
      ['item.Slots[0]', /in an array/],
      ['Item.Limit', /is a constant/],
      ['Item.Depth', /thread-static/],
      ['Point.X', /part of a struct/],
      ['Item.Missing', /has no field or automatic property Missing/],
      ['missing.Count', /missing/],
      ['item.Self.Count', /null/],
      ['item.', /./],
    ] as const) {
      it(`for ${name}`, async () => {
        const { dataId, description } = await dataInfo(program(), name);
        assert.equal(dataId, null);
        assert.match(description, reason);
      });
    }

    it('for reads, and for an id from another run', async () => {
      const dataId = (await dataInfo(program(), 'item.Count')).dataId ?? '';
      const { breakpoints } = await program().client.request('setDataBreakpoints', {
        breakpoints: [{ dataId, accessType: 'read' }, { dataId: 'variable:1' }],
      });
      assert.deepEqual(
        breakpoints.map(({ verified }) => verified),
        [false, false],
      );
      assert.match(breakpoints.map(({ message }) => message).join(), /not at a read.*another run/);
    });
  });
});
