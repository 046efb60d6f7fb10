import assert from 'node:assert/strict';
import { eventually, type Program } from '../../support';
import { setUpOnce } from '../../support/cleanup';
import { applied, EditableProject, pagesOf, webLaunch } from '../../support/editing';

describe('Hot Reload in a running web app', () => {
  let project: EditableProject;
  let program: Program;
  let get: (route: string) => Promise<string>;
  setUpOnce(async () => {
    project = new EditableProject('Site');
    program = await project.start('Web', { launch: { ...webLaunch, hotReload: 'manual' } });
    get = await pagesOf(program);
  });

  it("changes a route's lambda, which keeps what it has captured", async () => {
    assert.equal(await get('/hello'), 'Hello 1');
    project.edit('Web/Program.cs', '"Hello', '"Welcome');
    await applied(program);
    assert.equal(await get('/hello'), 'Welcome 2');
  });

  it('still knows that lambda after a comment has moved it', async () => {
    project.edit('Web/Program.cs', 'var visits', '// Counts\nvar visits');
    await applied(program);
    project.edit('Web/Program.cs', 'Increment(ref visits)', 'Add(ref visits, 10)');
    await applied(program);
    assert.equal(await get('/hello'), 'Welcome 12');
  });

  it('changes two libraries at once, and has the serializer see a new property', async () => {
    assert.equal(await get('/product'), '{"price":120}');
    project.edit('Taxes/Taxes.cs', '+ 20;', '+ Rate;\n    public static int Rate => 25;');
    project.edit('Catalog/Catalog.cs', '(100);', '(100);\n    public int Rate => Taxes.Rate;');
    await applied(program);
    assert.equal(await get('/product'), '{"price":125,"rate":25}');
  });

  it("gives a controller's new action its route", async () => {
    assert.equal(await get('/orders'), 'no orders');
    project.edit(
      'Web/Program.cs',
      '"no orders";',
      '"no orders";\n    [HttpGet("/last")] public string Last() => "none";',
    );
    await applied(program);
    assert.ok(await eventually(async () => (await get('/last')) === 'none'));
  });

  it('changes a Razor page, and stops in its new lines', async () => {
    const page = 'Web/Pages/About.cshtml';
    assert.match(await get('/About'), /About us/);
    project.edit(page, '"About";', '"About";\n    title += " all of";');
    await applied(program);
    assert.ok(await eventually(async () => (await get('/About')).includes('About all of us')));

    const source = { path: project.pathOf(page) };
    await program.client.request('setBreakpoints', { source, breakpoints: [{ line: 4 }] });
    const answer = get('/About');
    await program.nextStop();
    assert.deepEqual([program.line, await program.valueOf('title')], [4, '"About"']);
    await program.client.request('setBreakpoints', { source, breakpoints: [] });
    await program.resume();
    assert.match(await answer, /About all of us/);
  });

  it('loses no stop of the requests that are at a breakpoint together', async () => {
    await program.setBreakpoints('greeting');
    const answers = Promise.all(Array.from({ length: 6 }, () => get('/hello')));
    const stoppedAt = new Set<number>();
    while (stoppedAt.size < 6) {
      await program.nextStop();
      assert.equal(program.marker, 'greeting');
      stoppedAt.add(Number(await program.valueOf('visit')));
      project.edit('Web/Program.cs', '{visit}', '{visit}!');
      project.edit('Web/Program.cs', '    return $"', '\n    return $"');
      await applied(program);
      if (stoppedAt.size === 6) await program.setBreakpoints([]);
      await program.resume();
    }
    const visits = [...stoppedAt].sort();
    assert.deepEqual(visits, [22, 32, 42, 52, 62, 72]);
    assert.deepEqual((await answers).map((answer) => Number(/^Welcome (\d+)!+$/.exec(answer)?.[1])).sort(), visits);
  });

  it('runs source generators again', async () => {
    assert.equal(await get('/code'), 'abc');
    project.edit('Catalog/Catalog.cs', '[a-z]+', '[0-9]+');
    await applied(program);
    assert.equal(await get('/code'), '123');
  });
});
