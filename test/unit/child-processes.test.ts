import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { HeldChildren } from '../../adapter/dap/children/held-children';
import type { LineChannel } from '../../adapter/launch/children/gate';
import { Deferred } from '../../adapter/launch/deferred';
import { labelOf, type Role, roleOf } from '../../adapter/launch/children/tools';

const sdk = '/usr/share/dotnet/sdk/10.0.100-rc.2.25502.107';
const processOf = (line: string) => ({ pid: 7, startTime: '1', argv: line.split(' ') });

describe('which child processes are debugged', () => {
  const rows: [string, Role][] = [
    ['dotnet Worker.dll build', 'program'],
    ['dotnet --roll-forward Major Worker.dll', 'program'],
    ['/home/me/.dotnet/tools/dotnet-shop', 'program'],
    ['/src/sdk/Worker', 'program'],
    [
      'dotnet exec --runtimeconfig Tests.runtimeconfig.json --depsfile Tests.deps.json /src/bin/testhost.dll',
      'program',
    ],
    ['dotnet run --project Worker', 'command'],
    ['dotnet test bin/Tests.dll', 'command'],
    [`dotnet ${sdk}/MSBuild.dll /nodemode:1`, 'tool'],
    [`${sdk}/Roslyn/bincore/VBCSCompiler -pipename:x`, 'tool'],
    [`dotnet exec ${sdk}/DotnetTools/dotnet-watch/dotnet-watch.dll`, 'tool'],
    ['dotnet exec /packages/microsoft.net.compilers.toolset/4.8.0/tasks/csc.dll', 'tool'],
    ['dotnet /opt/sharpstep/dist/deltas/Sharpstep.Deltas.dll', 'tool'],
  ];
  it('goes by what a process runs, and not by its other arguments', () => {
    assert.deepEqual(
      rows.map(([line]) => [line, roleOf(processOf(line))]),
      rows,
    );
    assert.equal(labelOf(processOf('dotnet exec --depsfile other.dll /bin/Worker.dll')), 'Worker (7)');
  });
});

describe('a child that is held', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setInterval'] }));
  afterEach(() => mock.timers.reset());

  /** For how many seconds it waits. `eachSecond` is what happens meanwhile. */
  async function waitOf(answer: Promise<unknown>, eachSecond?: (held: HeldChildren, second: number) => void) {
    const held = new HeldChildren(() => undefined);
    const closed = new Deferred();
    let isHeld = true;
    const close = () => ((isHeld = false), closed.resolve());
    held.add(processOf('Worker'), { close, closed: closed.promise } as unknown as LineChannel, answer);
    let second = 0;
    for (; isHeld && second < 1000; second++) {
      await Promise.resolve();
      eachSecond?.(held, second);
      mock.timers.tick(1000);
    }
    return second;
  }

  it('goes on after a time, however far its session has come', async () => {
    const silence = new Deferred().promise;
    assert.equal(await waitOf(silence), 10);
    assert.equal(await waitOf(Promise.resolve()), 15);
    assert.equal(await waitOf(silence, (held, second) => second === 5 && held.noteAdapter(7)), 25);
  });

  it('waits longer while the sessions of others come up, but not for ever', async () => {
    assert.equal(await waitOf(Promise.resolve(), (held) => held.noteAdapter(8)), 90);
  });
});
