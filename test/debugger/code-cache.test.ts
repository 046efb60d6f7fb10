import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, eventually, isOn, temporaryDirectory } from '../support';

describe('the cache of compiled code', () => {
  const stopWith = async (XDG_CACHE_HOME: string) => {
    const program = await debug('Basics', {
      breakAt: 'loop',
      adapter: { env: { XDG_CACHE_HOME, SHARPSTEP_FAST_PATHS_OFF: '' } },
    });
    assert.equal(program.marker, 'loop');
    return program;
  };

  it("is the user's alone, and is replaced when it is damaged", async () => {
    const home = temporaryDirectory();
    const folder = path.join(home, 'sharpstep');
    const files = () => (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((name) => path.join(folder, name));
    const first = await stopWith(home);
    assert.ok(await eventually(() => files().filter((file) => fs.statSync(file).size > 0).length === 2));
    await first.client.request('disconnect', {});
    await first.client.closed;
    // On Windows the folder inherits the rights of the user's profile.
    if (isOn('linux')) for (const file of [folder, ...files()]) assert.equal(fs.statSync(file).mode & 0o077, 0);

    const damaged = files().map((file) => {
      const bytes = fs.readFileSync(file);
      fs.writeFileSync(file, bytes.fill(0xff, bytes.length >> 2, bytes.length >> 1));
      return bytes;
    });
    await stopWith(home);
    assert.ok(await eventually(() => files().every((file, index) => !damaged[index].equals(fs.readFileSync(file)))));
  });

  it('is done without where it cannot be written', async () => {
    const file = path.join(temporaryDirectory(), 'not-a-folder');
    fs.writeFileSync(file, '');
    await stopWith(file);
  });
});
