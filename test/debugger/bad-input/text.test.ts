import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debug, isOn, sharpstep, start, temporaryDirectory } from '../../support';
import { folderWith } from '../../support/launching';

describe('text stays text', () => {
  it('in the paths and arguments of a program, and in the values that trace prints to a terminal', async () => {
    const fixture = await compile('bad-input/Shouting');
    // .NET cannot start from a folder with the separator of its lists of paths in it.
    const name = `$(touch ran) 'a \`b\` %20 & ${isOn('win32') ? '%PATH%^' : '"; *'}`;
    const folder = path.join(temporaryDirectory(), name);
    fs.cpSync(fixture.directory, folder, { recursive: true });
    const args = ['$(touch ran)', '`id`', '*', 'a"b\\', '', '@file'];
    const { path: file, line } = fixture.marker('print');
    const run = await sharpstep(['trace', path.join(folder, 'Shouting.dll'), '--at', `${file}:${line}`, '--', ...args]);

    assert.ok(run.stdout.includes(`\n${args.join('|')}\n`), run.stdout + run.stderr);
    assert.match(run.stdout, /banner = .*\]0;title/);
    assert.match(run.stdout, /Unhandled exception.*\]0;title/);
    assert.doesNotMatch(run.stdout, /[^\P{Cc}\n]/u);
  });

  it("in MSBuild's command line", async () => {
    const launch = { project: folderWith({ 'A.csproj': '<Project />' }), configuration: 'Debug;PreBuildEvent=id' };
    await assert.rejects(start('bad-input/Shouting', { launch }), /"configuration".* must be a name/);
  });
});

describe('the values of variables and headers', () => {
  const secrets = { env: { TOKEN: 's3cret' }, symbolOptions: { headers: { 'http://127.0.0.1': { Key: 's3cret' } } } };

  it('are in no log', async () => {
    const logging = { engineLogging: true, moduleLoad: true };
    const program = await debug('bad-input/Shouting', { breakAt: 'print', launch: { ...secrets, logging } });
    await assert.rejects(program.client.request('launch', secrets));
    assert.match(program.output.console, /<- .*"launch".*"env"/);
    assert.doesNotMatch(JSON.stringify(program.log), /s3cret/);
  });

  const mistakes = [
    { env: 'TOKEN=s3cret' },
    { env: { PIN: 53627 } },
    { env: { 'TOKEN=s3cret': '' } },
    { symbolOptions: [secrets.symbolOptions] },
  ];
  for (const launch of mistakes) {
    it(`are in no error about ${JSON.stringify(launch).slice(0, 40)}`, () =>
      assert.rejects(start('bad-input/Shouting', { launch }), ({ message }: Error) => {
        assert.doesNotMatch(message, /s3cret|53627/);
        return /must be|cannot be the name/.test(message);
      }));
  }
});
