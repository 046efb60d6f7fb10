import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, newProject } from '../../support';
import { allStops } from '../../support/exceptions';
import { repositoryRoot } from '../../support/paths';
import { projectIn } from '../../support/projects';

describe('failing xUnit tests', () => {
  it('stop once each at the throw, and expected exceptions do not', async () => {
    const folder = await newProject('xunit', 'Failing');
    const source = path.join(repositoryRoot, 'test', 'fixtures', 'exceptions', 'FailingTests.cs');
    fs.copyFileSync(source, path.join(folder, 'UnitTest1.cs'));

    const program = await debug(projectIn(folder), { launch: { project: folder, test: {} } });

    const places = ['after-await', 'before-await', 'in-callee', 'plain'];
    assert.deepEqual(
      (await allStops(program)).sort(),
      places.map((place) => `userUnhandled at ${place}`),
    );
  });
});
