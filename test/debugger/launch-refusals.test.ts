import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { platform } from '../../adapter/platform';
import { compile, runtimeDirectory, skipOn, temporaryDirectory } from '../support';
import { folderWith, refusalOf } from '../support/launching';

describe('a launch that cannot work', () => {
  let dll: string;
  before(async () => ({ dll } = await compile('Launched')));

  const fileOf = (content: string | Buffer, others = {}) =>
    path.join(folderWith({ 'App.dll': content, ...others }), 'App.dll');
  const withoutCliHeader = () => {
    const image = fs.readFileSync(dll);
    return image.fill(0, image.readUInt32LE(0x3c) + 232, image.readUInt32LE(0x3c) + 240);
  };
  const forFramework = () =>
    Buffer.from(fs.readFileSync(dll, 'latin1').replace('\0System.Runtime\0', '\0mscorlib'.padEnd(16, '\0')), 'latin1');
  const future = { runtimeOptions: { framework: { name: 'Microsoft.NETCore.App', version: '99.0.0' } } };

  const cases: [string, () => object, RegExp][] = [
    ['no program', () => ({ program: undefined }), /Set "program".*or "project"/],
    ['a missing program', () => ({ program: '/nowhere/App.dll' }), /nowhere.App.dll does not exist/],
    ['a folder', () => ({ program: temporaryDirectory() }), /is a directory/],
    ['a text file', () => ({ program: fileOf('hello') }), /not a .NET program: it is a text file/],
    ['a script', () => ({ program: fileOf('#!/bin/sh\n') }), /it is a script/],
    ['a native program', () => ({ program: platform.launcher.trivialCommand[0] }), /hosts no .NET runtime/],
    [
      'a native dll',
      () => ({ program: fileOf(withoutCliHeader()) }),
      /not a .NET program: it is a (native Windows|32-bit)/,
    ],
    ['half a dll', () => ({ program: fileOf(fs.readFileSync(dll).subarray(0, 200)) }), /damaged/],
    ['a library', () => ({ program: path.join(runtimeDirectory, 'System.Linq.dll') }), /class library/],
    ['a .NET Framework program', () => ({ program: fileOf(forFramework()) }), /is a .NET Framework program/],
    ['no runtimeconfig', () => ({ program: fileOf(fs.readFileSync(dll)) }), /App.runtimeconfig.json/],
    [
      'a runtime that is not installed',
      () => ({ program: fileOf(fs.readFileSync(dll), { 'App.runtimeconfig.json': JSON.stringify(future) }) }),
      /before a .NET runtime started[^]*99\.0\.0/,
    ],
    ['a missing cwd', () => ({ cwd: '/nowhere' }), /nowhere does not exist.*"cwd"/],
    ['a missing envFile', () => ({ envFile: '/nowhere/.env' }), /does not exist.*"envFile"/],
    ['a wrong type', () => ({ stopAtEntry: 'yes' }), /"stopAtEntry".*must be true or false, but it is "yes"/],
    ['diagnostics turned off', () => ({ env: { DOTNET_EnableDiagnostics: '0' } }), /DOTNET_EnableDiagnostics=0/],
    ['both a program and a project', () => ({ project: '.' }), /both "program" and "project"/],
    ['tests of no project', () => ({ test: {} }), /"test" needs "project"/],
  ];
  for (const [name, keys, message] of cases) {
    it(`says so of ${name}`, async () => {
      assert.match(await refusalOf('launch', { program: dll, ...keys() }), message);
    });
  }

  it('says so of a missing TMPDIR', async function () {
    skipOn(this, 'win32', 'the runtime needs no such folder');
    assert.match(await refusalOf('launch', { program: dll, env: { TMPDIR: '/nowhere' } }), /\/nowhere.*TMPDIR/);
  });

  it('says so of an assembly for x86 alone', async () => {
    const { dll: program } = await compile('Launched', { extraArguments: ['/platform:x86'] });
    assert.match(await refusalOf('launch', { program }), /is a 32-bit program. Sharpstep debugs 64-bit/);
  });

  it('says so where there is no dotnet', async () => {
    const HOME = temporaryDirectory();
    const env = { PATH: '/nowhere', DOTNET_ROOT: undefined, HOME, USERPROFILE: HOME, ProgramFiles: HOME };
    assert.match(await refusalOf('launch', { program: dll }, { env }), /"dotnet" command is not on PATH/);
  });
});
