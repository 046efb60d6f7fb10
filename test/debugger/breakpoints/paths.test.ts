import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Configuration } from '../../../adapter/client/protocol';
import { compile, type CompileOptions, debug, type Fixture, skipOn, temporaryDirectory } from '../../support';
import { skip } from '../../support/platforms';

/** Builds from a copy of the sources that the test may change. */
const build = (options: CompileOptions = {}, folder = temporaryDirectory()) =>
  compile('breakpoints/Places', { sourceDirectory: folder, ...options });

/** Sets a breakpoint in the south Util.cs under this spelling of its path. */
async function breakIn(fixture: Fixture, file: string, launch: Configuration = {}) {
  const program = await debug(fixture, { launch: { stopAtEntry: true, ...launch } });
  const request = { source: { path: file }, breakpoints: [{ line: fixture.marker('south').line }] };
  const [breakpoint] = (await program.client.request('setBreakpoints', request)).breakpoints;
  return { program, breakpoint };
}

async function assertStopsIn(fixture: Fixture, file: string, launch?: Configuration) {
  const { program, breakpoint } = await breakIn(fixture, file, launch);
  assert.equal(breakpoint.verified, true, breakpoint.message);
  await program.continue();
  assert.deepEqual([program.topFrame.name, program.topFrame.source?.path], ['Util.Run()', file]);
  return program;
}

const south = (fixture: Fixture) => fixture.marker('south').path;
const edit = (file: string, change: (text: string) => string) =>
  fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));

describe('source paths', () => {
  it('may go through a link or through ..', async function () {
    skipOn(this, 'wine', 'it makes no links');
    const fixture = await build();
    const link = path.join(temporaryDirectory(), 'link');
    fs.symlinkSync(path.dirname(south(fixture)), link, 'junction');
    await assertStopsIn(fixture, path.join(link, 'Util.cs'));
    await assertStopsIn(fixture, `${path.dirname(south(fixture))}/../North/../South/./Util.cs`);
  });

  it('may be in Chinese', async () => {
    const fixture = await build({}, path.join(temporaryDirectory(), '项目 一'));
    await assertStopsIn(fixture, south(fixture));
  });

  for (const pathMap of ['/_/', 'C:\\Agent\\Work\\']) {
    it(`are found by checksum in a build under ${pathMap}, for the other frames too`, async () => {
      const fixture = await build({ pathMap });
      const program = await assertStopsIn(fixture, south(fixture));
      assert.equal((await program.frame(1)).source?.path, fixture.marker('select').path);
    });
  }

  it('follow sourceFileMap, whatever the case of a Windows path', async () => {
    const fixture = await build({ pathMap: 'C:\\Agent\\Work\\' });
    const main = fixture.marker('select').path;
    const sourceFileMap = { 'c:/agent': '/elsewhere', 'c:\\agent\\work': path.dirname(main) };
    const program = await debug(fixture, { launch: { stopAtEntry: true, sourceFileMap } });
    assert.equal(program.topFrame.source?.path, main);
  });

  for (const pathMap of [undefined, '/_/']) {
    it(`refuse a file that has changed unless requireExactSource is off${pathMap ? ', in a mapped build' : ''}`, async () => {
      const fixture = await build({ pathMap });
      edit(south(fixture), (text) => `${text}// changed\n`);
      const { breakpoint } = await breakIn(fixture, south(fixture));
      assert.equal(breakpoint.verified, false);
      assert.match(breakpoint.message ?? '', /Places.dll was built from a different Util.cs.*requireExactSource/);
      await assertStopsIn(fixture, south(fixture), { requireExactSource: false });
    });
  }

  for (const algorithm of ['SHA1', 'SHA384', 'SHA512']) {
    it(`tell a file that has changed by its ${algorithm} checksum`, async function () {
      const fixture = await build({ extraArguments: [`/checksumalgorithm:${algorithm}`] }).catch((error: Error) =>
        error.message.includes('CS3028') ? skip(this, "this SDK's compiler lacks it") : Promise.reject(error),
      );
      await assertStopsIn(fixture, south(fixture));
      edit(south(fixture), (text) => `${text}// changed\n`);
      assert.match((await breakIn(fixture, south(fixture))).breakpoint.message ?? '', /built from a different/);
    });
  }

  it('accept a file that differs only in its line ends', async () => {
    const fixture = await build();
    edit(south(fixture), (text) => text.replaceAll('\n', '\r\n'));
    await assertStopsIn(fixture, south(fixture));
  });

  it('do not take a copy of a file for the file that was compiled', async () => {
    const fixture = await build();
    const copy = path.join(temporaryDirectory(), 'Util.cs');
    fs.copyFileSync(south(fixture), copy);
    assert.equal((await breakIn(fixture, copy)).breakpoint.verified, false);
  });
});
