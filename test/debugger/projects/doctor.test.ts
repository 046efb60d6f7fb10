import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isOn, sharpstep, sharpstepScript, skipOn, temporaryDirectory } from '../../support';
import { executable } from '../../support/dotnet';
import { folderWith } from '../../support/launching';
import { targetName } from '../../support/shipped-parts';

/** An environment in which `dotnet` is this shell script, or is nowhere. */
function withDotnet(script?: string): NodeJS.ProcessEnv {
  const folder = folderWith({});
  if (script) fs.writeFileSync(path.join(folder, 'dotnet'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: folder, DOTNET_ROOT: folder, HOME: folder, USERPROFILE: folder, ProgramFiles: folder };
}

describe('sharpstep doctor', () => {
  it('debugs a small program, and leaves nothing', async () => {
    const TMPDIR = temporaryDirectory();
    const run = await sharpstep(['doctor'], { env: { TMPDIR, TEMP: TMPDIR, TMP: TMPDIR } });
    assert.match(run.stdout, /^ok +SDK +\d/m);
    assert.match(run.stdout, /^ok +Debugging +.* on \.NET \d+\.\d+\.\d+/m);
    assert.match(run.stdout, /^ok +Assumed +on \.NET \d[^]* runtime: [^]*dataAccess,[^]* library: [^]* workarounds: /m);
    assert.doesNotMatch(run.stdout, /is not in force/);
    assert.equal(/not on this system: controllerLock/.test(run.stdout), isOn('win32'));
    assert.equal(await run.exitCode(), 0);
    assert.deepEqual(
      fs.readdirSync(TMPDIR).filter((name) => name.startsWith('sharpstep')),
      [],
    );
  });

  it('tells what a newer runtime goes without', async () => {
    const run = await sharpstep(['doctor'], { env: { SHARPSTEP_NEWEST_RUNTIME: '9' } });
    assert.match(run.stdout, /^warning +Runtimes .* is newer than this Sharpstep/m);
    assert.match(run.stdout, /^warning +Assumed +jitConventions is not in force .* \(unchecked\)\. Optimized code/m);
    await run.exitCode();
  });

  const runtimes = (...versions: string[]) =>
    `[ $1 = --list-sdks ] || printf 'Microsoft.NETCore.App %s [/absent]\\n' ${versions.join(' ')}`;
  const machines: [what: string, dotnet: string | undefined, expected: RegExp][] = [
    ['no dotnet', undefined, /^problem +dotnet +The "dotnet" command is not on PATH/m],
    ['a broken dotnet', 'echo no hostfxr; exit 1', /^problem +SDK .* does not work.* no hostfxr/m],
    ['no SDK', runtimes('8.0.1'), /^problem +SDK +There is no SDK 8/m],
    ['only an old runtime', runtimes('6.0.1'), /^problem +Runtimes +There is no .NET 8[^]*^warning .* 6.0.1 is not/m],
    ['a runtime without its debugging library', runtimes('9.0.1'), /^warning .*\/absent\/9.0.1\/libmscordbi.so/m],
  ];
  for (const [what, dotnet, expected] of machines) {
    it(`tells of ${what}`, async function () {
      if (dotnet) skipOn(this, 'win32', 'a script cannot stand for dotnet.exe');
      const run = await sharpstep(['doctor'], { env: withDotnet(dotnet) });
      assert.match(run.stdout, expected);
      assert.equal(await run.exitCode(), 1);
    });
  }

  const damage: [file: string, expected: RegExp][] = [
    ['sharpstep.node', /^problem +Addon .*sharpstep\.node.*Install Sharpstep again/m],
    [executable('launcher'), /^problem +Launcher .*launcher(\.exe)? does not run/m],
  ];
  for (const [file, expected] of damage) {
    it(`tells of a damaged ${file}`, () => {
      const dist = temporaryDirectory();
      fs.cpSync(path.dirname(sharpstepScript), dist, { recursive: true });
      fs.writeFileSync(path.join(dist, 'native', targetName, file), '');
      const { stdout, status } = spawnSync(process.execPath, [path.join(dist, 'sharpstep.js'), 'doctor']);
      assert.match(String(stdout), expected);
      assert.equal(status, 1);
    });
  }
});
