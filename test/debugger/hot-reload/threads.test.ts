import assert from 'node:assert/strict';
import { needsFastConditions } from '../../support/aids';
import { applied, EditableProject } from '../../support/editing';

const edits = 15;
const visitors = `var visits = 0;
var isOver = false;
var threads = Enumerable.Range(0, 6).Select(_ => new Thread(() => { while (!isOver) Visit(); })).ToList();
threads.ForEach(thread => thread.Start());
Console.ReadLine();
isOver = true;
threads.ForEach(thread => thread.Join());
Console.WriteLine(visits);

int Visit()
{
    var visit = Interlocked.Increment(ref visits);
    return visit + 0; // @visiting
}
`;

const spinner = `for (var (round, step) = (0L, 0); ; round++)
{
    step = 1;
    GC.KeepAlive(null); // @spinning
}
`;

describe('Hot Reload among busy threads', () => {
  it('loses no hit in the method that is edited', async () => {
    const project = new EditableProject('Rounds');
    project.write('Rounds/Program.cs', visitors);
    const program = await project.start('Rounds', { breakAt: { marker: 'visiting', logMessage: 'visit {visit}' } });
    const logged = () => [...program.output.console.matchAll(/^visit (.*)$/gm)].map(([, visit]) => Number(visit));
    await program.waitUntil('a hit', () => logged().length > 0);
    for (let edit = 0; edit < edits; edit++) {
      project.edit('Rounds/Program.cs', `+ ${edit};`, `+ ${edit + 1};`);
      await applied(program);
    }
    await program.client.request('sharpstep/input', { text: '\n' });
    assert.equal(await program.runToEnd(), 0);
    const hits = new Set(logged());
    const visitsMade = Array.from({ length: Number(program.output.stdout) }, (_, index) => index + 1);
    assert.deepEqual(hits, new Set(visitsMade));
    // A known fault, in docs/hot-reload.md: now and then an edit repeats a hit. It must not do so for each thread that it finds there.
    assert.ok(logged().length - hits.size < edits / 2);
  });

  it('edits a loop whose condition runs inside it, and misses no round', async function () {
    needsFastConditions(this);
    const project = new EditableProject('Rounds');
    project.write('Rounds/Program.cs', spinner);
    const breakAt = { marker: 'spinning', condition: 'round % 5000000 == 0', logMessage: '>{round / 5000000} {step}' };
    const program = await project.start('Rounds', { breakAt });
    const logged = () => program.output.console.match(/^>.*/gm) ?? [];
    const twice = (step: number) => logged().filter((line) => line.endsWith(` ${step}`)).length > 1;
    await program.waitUntil('millions of rounds', () => twice(1));
    project.edit('Rounds/Program.cs', 'step = 1', 'step = 2');
    await applied(program);
    await program.waitUntil('as many of the new code', () => twice(2));
    assert.deepEqual(
      logged().map((line) => line.split(' ')[0]),
      logged().map((_, index) => `>${index}`),
    );
  });
});
