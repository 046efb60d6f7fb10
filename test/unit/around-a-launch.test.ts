import assert from 'node:assert/strict';
import path from 'node:path';
import { LogEchoes } from '../../adapter/dap/program/log-echoes';
import { rankOf } from '../../adapter/launch/attach/process-list';
import { readLaunchConfiguration } from '../../adapter/launch/configuration/read';
import { buildReport, parseBuildMessage } from '../../adapter/launch/projects/build-messages';
import { BuildHistory } from '../../extension/session/build-history';

describe("a line of a build's output", () => {
  const read = (line: string) => Object.values(parseBuildMessage(line, '/w/App.csproj') ?? {}).slice(1);

  for (const [line, fields] of [
    [
      '/w/a (1)/P.cs(3,17): error CS0021: Cannot index [] [/w/Lib.csproj::TargetFramework=net8.0]\r',
      ['/w/a (1)/P.cs', 3, 17, 'error', 'CS0021', 'Cannot index []'],
    ],
    ['P.fs(2,5,2,9): warning FS0025: Cases [/w/f/F.fsproj]', ['/w/f/P.fs', 2, 5, 'warning', 'FS0025', 'Cases']],
    ['CSC : error CS5001: No Main [/w/Lib.csproj]', ['/w/Lib.csproj', 1, 1, 'error', 'CS5001', 'No Main']],
    ['/w/App.csproj : error NU1101: No package', ['/w/App.csproj', 1, 1, 'error', 'NU1101', 'No package']],
    ['    0 Error(s)', []],
  ] as const) {
    it(`is read from ${line.trim()}`, () =>
      assert.deepEqual(
        read(line),
        fields.map((field, index) => (index === 0 ? path.resolve(String(field)) : field)),
      ));
  }

  it('has no project on a drive in its text', () => {
    assert.equal(parseBuildMessage('CSC : error CS5001: No Main [C:\\w\\Lib.csproj]', '')?.text, 'No Main');
  });
});

describe('the problems of builds', () => {
  const said = (project: string, severity: string, code: string) =>
    `/w/${project}.cs(1,1): ${severity} ${code}: Text [/w/${project}.csproj]`;
  /** `built` has the time of each project's assembly. */
  function after(...builds: [root: string, built: Record<string, number>, ...lines: string[]][]) {
    const history = new BuildHistory();
    for (const [root, built, ...lines] of builds) {
      const assemblies = Object.entries(built).map(([projectName, modifiedMs]) => ({
        projectName,
        path: '',
        modifiedMs,
      }));
      history.add({ ...buildReport(`/w/${root}.csproj`, root in built, [...lines, ...lines]), assemblies });
    }
    return history.messages.map(({ code }) => code).sort();
  }
  const first: Parameters<typeof after>[0] = [
    'App',
    { Lib: 1, App: 1 },
    said('Lib', 'warning', 'L1'),
    said('App', 'warning', 'A1'),
  ];

  it('keep the warnings of a project that was up to date', () => {
    assert.deepEqual(after(first, ['App', { Lib: 1, App: 1 }]), ['A1', 'L1']);
    assert.deepEqual(after(first, ['App', { Lib: 1, App: 2 }]), ['L1']);
  });

  it('keep those of a project that a failed build did not get to', () => {
    const failed = ['App', {}, said('Lib', 'error', 'L2'), said('App', 'warning', 'NU1')] as const;
    assert.deepEqual(after(first, [...failed]), ['A1', 'L2', 'NU1']);
  });

  it("lose a library's error once any build has compiled it, or no longer needs it", () => {
    const failed = ['App', {}, said('Lib', 'error', 'L2')] as const;
    assert.deepEqual(after([...failed], ['Other', { Lib: 1, Other: 1 }]), []);
    assert.deepEqual(after([...failed], ['App', { App: 1 }]), []);
    assert.deepEqual(after([...failed], ['Other', { Other: 1 }]), ['L2']);
    assert.deepEqual(after([...failed], ['App', {}, said('Lib', 'error', 'L3')]), ['L3']);
  });
});

describe("a log entry's copy for the debugger", () => {
  const entry = (level: string) => `Shop.Cart: ${level}: Added\n`;
  let shown: string[];
  let echoes: LogEchoes;
  beforeEach(() => {
    shown = [];
    echoes = new LogEchoes((text) => shown.push(text));
  });

  for (const printed of [
    'info: Shop.Cart[14]\r\n      Added\r\n',
    '12:00:01 \x1b[40m\x1b[32minfo\x1b[39m\x1b[22m\x1b[49m: Shop.Cart[0] Added\n',
    '{"EventId":0,"LogLevel":"Information","Category":"Shop.Cart","Message":"Added"}\n',
    '<6>Shop.Cart[0] Added\n',
  ]) {
    it(`is dropped before and after ${JSON.stringify(printed)}, unlike one that the console filters out`, () => {
      echoes.add(entry('Information'));
      echoes.add(entry('Debug'));
      for (const character of printed) echoes.notePrinted(character);
      echoes.add(entry('Information'));
      echoes.flush();
      assert.deepEqual(shown, [entry('Debug')]);
    });
  }

  it('waits only once for an echo that does not come, and other text never waits', () => {
    echoes.add('plain\n');
    echoes.add(entry('Warning'));
    assert.deepEqual(shown, ['plain\n']);
    echoes.flush();
    echoes.add(entry('Warning'));
    assert.equal(shown.length, 3);
  });
});

describe('the list of processes', () => {
  it("ranks a folder's programs above others, and those above the SDK's tools", () => {
    const folder = path.resolve('/w/shop');
    const rank = (...argv: string[]) => rankOf({ pid: process.pid, startTime: '', argv }, [folder]);
    const sdk = (name: string) => path.resolve('/sdk', name);
    assert.deepEqual(
      [
        rank(path.join(folder, 'bin', 'Shop')),
        rank('dotnet', 'exec', path.join(folder, 'Shop.dll')),
        rank('dotnet', path.resolve('/w/shop2/Shop.dll'), folder),
        rank('dotnet', sdk('MSBuild.dll'), path.join(folder, 'Shop.csproj')),
        rank(sdk('VBCSCompiler')),
        rank('dotnet', 'run'),
      ],
      [0, 0, 1, 2, 2, 2],
    );
  });
});

describe("another debugger's launchConfigurationId", () => {
  it('draws the advice to name a profile', () => {
    const warnings: string[] = [];
    readLaunchConfiguration({ launchConfigurationId: 'TargetFramework=;https' }, (text) => warnings.push(text));
    assert.match(warnings.join(), /Did you mean "launchSettingsProfile"/);
  });
});
