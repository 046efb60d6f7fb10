import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { repositoryRoot } from '../../support';

describe('the example of npm start', () => {
  it('shows an async stack at each hit', async () => {
    const { stdout } = await promisify(execFile)(process.execPath, ['scripts/start.mjs'], { cwd: repositoryRoot });
    const stack =
      /^ {2}\[External Code\]\n {2}\[Async Call Stack\]\n.*ChargeAsync.*\n.*PlaceAsync.*\n.*Program\.Main/gm;
    assert.equal(stdout.match(stack)?.length, 2, stdout);
  });
});
