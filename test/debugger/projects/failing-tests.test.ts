import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, newProject, sharpstep } from '../../support';
import { allStops } from '../../support/exceptions';
import { repositoryRoot } from '../../support/paths';
import { projectIn } from '../../support/projects';

describe('failing xUnit tests', () => {
  let folder: string;
  before(async () => {
    folder = await newProject('xunit', 'Failing');
    const source = path.join(repositoryRoot, 'test', 'fixtures', 'exceptions', 'FailingTests.cs');
    fs.copyFileSync(source, path.join(folder, 'UnitTest1.cs'));
  });

  it('stop once each at the throw, and expected exceptions do not', async () => {
    const program = await debug(projectIn(folder), { launch: { project: folder, test: {} } });

    const places = ['after-await', 'before-await', 'in-callee', 'plain'];
    assert.deepEqual(
      (await allStops(program)).sort(),
      places.map((place) => `userUnhandled at ${place}`),
    );
  });

  it("can be traced by a filter, with the runner's frames folded", async () => {
    const place = `UnitTest1.cs:${projectIn(folder).marker('in-callee').line}`;
    const run = await sharpstep(['trace', folder, '--test', 'Plain', '--at', place, '--stack', '--json']);

    assert.equal(run.records.length, 2, run.stderr);
    const [hit, failure] = run.records;
    assert.deepEqual(hit.values, { text: '"3"' });
    assert.deepEqual(
      hit.stack.slice(0, 3).map(({ method }: { method: string }) => method),
      ['FailingTests.Parse(string text)', 'FailingTests.Plain()', '[External Code]'],
    );
    assert.match(failure.exception, /EqualException/);
    assert.equal(await run.exitCode(), 1);
  });
});
