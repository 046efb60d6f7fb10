import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { choose } from '../../../adapter/launch/tests/choice';
import { newProject, repositoryRoot } from '../../support';
import { findMarker, readMarkers } from '../../support/markers';
import { runsAllRows } from '../../support/projects';
import { listTests, namesByDotnetTest } from '../../support/test-projects';

async function listed(language: string, source: string, sample: string) {
  const project = await newProject('xunit', 'Shop', '--language', language);
  const file = path.join(project, sample);
  fs.copyFileSync(path.join(repositoryRoot, 'test', 'fixtures', 'test-runs', source), file);
  const { tests = [], problem } = await listTests({ project });
  assert.deepEqual(tests.map(({ name }) => name).sort(), await namesByDotnetTest(project), problem);
  assert.deepEqual(
    [...new Set(tests.map(({ className, location }) => `${className} ${location?.path}`))],
    [`Shop.Prices ${file}`],
  );
  return { tests, file };
}

describe('the list of tests', () => {
  it('has those of F#, each at its lines', async () => {
    const { tests, file } = await listed('F#', 'Prices.fs', 'Tests.fs');
    const methodsAt = (marker: string, offset = 0) => {
      const at = { path: file, line: findMarker(readMarkers(file), marker).line + offset, names: undefined };
      return choose(tests, { at })?.tests.map(({ method }) => method);
    };
    assert.deepEqual(methodsAt('adds', -2), ["adds 1.5 (twice), and doesn't round"]);
    assert.deepEqual(methodsAt('waited'), ['waits']);
  });

  if (runsAllRows) {
    it('has those of Visual Basic', async () => {
      const { tests } = await listed('VB', 'Prices.vb', 'UnitTest1.vb');
      assert.deepEqual(tests.map(({ method }) => method).sort(), ['Doubles', 'Doubles', 'Waits']);
    });
  }
});
