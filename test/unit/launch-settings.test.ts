import assert from 'node:assert/strict';
import path from 'node:path';
import { splitCommandLine } from '../../adapter/launch/command-line';
import { readEnvFile } from '../../adapter/launch/settings/env-file';
import { readLaunchProfile } from '../../adapter/launch/settings/launch-profile';
import { folderWith } from '../support/launching';

const savedAs: Record<string, (text: string) => string | Buffer> = {
  'UTF-8': (text) => text,
  'UTF-8 with a BOM and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'UTF-16 with a BOM': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};

const fileOf = (name: string, content: string | Buffer) => path.join(folderWith({ [name]: content }), name);

function warningsOf(read: (warn: (message: string) => void) => unknown): string {
  const warnings: string[] = [];
  read((message) => warnings.push(message));
  return warnings.join('\n');
}

describe('an env file', () => {
  const text = [
    '# settings',
    '',
    'export CITY = Köln # where',
    'URL=db://user:p#ss@host/?a=b',
    String.raw`DOUBLE="say \"hi\"\nagain" # twice`,
    String.raw`SINGLE='$HOME\n'`,
    'LINES="one',
    'two"',
    String.raw`FOLDER=C:\new`,
    'Logging:Level=',
  ].join('\n');
  const variables = {
    CITY: 'Köln',
    URL: 'db://user:p#ss@host/?a=b',
    DOUBLE: 'say "hi"\nagain',
    SINGLE: String.raw`$HOME\n`,
    LINES: 'one\ntwo',
    FOLDER: String.raw`C:\new`,
    'Logging:Level': '',
  };
  for (const [form, save] of Object.entries(savedAs)) {
    it(`is read in ${form}`, () => assert.deepEqual(readEnvFile(fileOf('.env', save(text)), assert.fail), variables));
  }

  const mistakes: [string, string | Buffer, RegExp][] = [
    ['no assignment', 'A=1\njust words', /\.env:2: This line is not of the form NAME=value/],
    ['an open quote', 'A=1\n\nB="secret', /\.env:3: The value of B opens a quote/],
    ['a legacy code page', Buffer.from('A=1\nB=Köln', 'latin1'), /\.env:2: .*Save the file as UTF-8/],
    ['UTF-16 that has no BOM', Buffer.from('A=1', 'utf16le'), /\.env:1: .*UTF-16 with a byte order mark/],
  ];
  for (const [mistake, content, message] of mistakes) {
    it(`is refused at a line with ${mistake}`, () =>
      assert.throws(() => readEnvFile(fileOf('.env', content), assert.fail), message));
  }

  it('gets a warning for a name set twice, and for a variable that is not expanded', () => {
    const warnings = warningsOf((warn) => readEnvFile(fileOf('.env', 'A=1\nA=2\nB=${A}/bin'), warn));
    assert.match(warnings, /:2: A is set a second time.*\n.*:3: The value of B is used as written/);
  });
});

describe('launchSettings.json', () => {
  const text = `{
    // Written by hand.
    "profiles": {
      "IIS Express": { "commandName": "IISExpress", "environmentVariables": { "HOST": "IIS" } },
      "http": {
        "commandName": "Project", /* the usual one */
        "commandLineArgs": "--city \\"Bad Tölz\\"",
        "applicationUrl": "http://localhost:5123",
        "environmentVariables": { "RATE": 1.10, "ON": true, },
      },
    },
  }`;
  const profileOf = (content: string | Buffer, name?: string, warn: (message: string) => void = assert.fail) =>
    readLaunchProfile(fileOf('launchSettings.json', content), name, warn);

  for (const [form, save] of Object.entries(savedAs)) {
    it(`gives its first Project profile in ${form}`, () => {
      const env = { ASPNETCORE_URLS: 'http://localhost:5123', RATE: '1.10', ON: 'true' };
      const file = fileOf('launchSettings.json', save(text));
      assert.deepEqual(readLaunchProfile(file, undefined, assert.fail), {
        name: 'http',
        file,
        executablePath: undefined,
        workingDirectory: undefined,
        args: ['--city', 'Bad Tölz'],
        env,
        launchBrowser: false,
        launchUrl: undefined,
      });
    });
  }

  it('gives the profile that is named, or lists those that it has', () => {
    assert.deepEqual(profileOf(text, 'iis express')?.env, { HOST: 'IIS' });
    assert.throws(() => profileOf(text, 'https'), /no profile "https". Its profiles are "IIS Express", "http"/);
  });

  it('gets a warning when no profile runs the project', () => {
    const warnings = warningsOf((warn) => profileOf(text.replace('"Project"', '"Projekt"'), undefined, warn));
    assert.match(warnings, /has no profile whose "commandName" is "Project"/);
  });

  it('is refused at the line of a mistake', () => {
    assert.throws(
      () => profileOf(text.replace('5123",', '5123"')),
      /json:9: This is not valid JSON \(comma expected\)/,
    );
    assert.throws(() => profileOf(text.replace('"Project"', '"Executable"')), /json:5: .*needs "executablePath"/);
    assert.throws(() => profileOf(text.replace('true', '[]')), /json:9: "ON" must be a string/);
    assert.throws(() => profileOf(text.replace('Tölz\\"', 'Tölz')), /json:7: "commandLineArgs" opens a quote/);
  });
});

describe('a command line', () => {
  const cases: [string, string[]][] = [
    ['  one\ttwo  ', ['one', 'two']],
    ['"two words" "" --name="a b"', ['two words', '', '--name=a b']],
    [String.raw`C:\dir\ "C:\dir\\" say\"hi "a""b"`, ['C:\\dir\\', 'C:\\dir\\', 'say"hi', 'a"b']],
    ["it's $HOME *", ["it's", '$HOME', '*']],
  ];
  for (const [line, args] of cases) {
    it(`is split as .NET splits it: ${line}`, () => assert.deepEqual(splitCommandLine(line, 'args'), args));
  }
});
