import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, runtimeDirectory, temporaryDirectory } from '../support';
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
  const future = { runtimeOptions: { framework: { name: 'Microsoft.NETCore.App', version: '99.0.0' } } };

  const cases: [string, () => object, RegExp][] = [
    ['no program', () => ({ program: undefined }), /Set "program".*or "project"/],
    ['a missing program', () => ({ program: '/nowhere/App.dll' }), /\/nowhere\/App.dll does not exist/],
    ['a folder', () => ({ program: temporaryDirectory() }), /is a directory/],
    ['a text file', () => ({ program: fileOf('hello') }), /not a .NET program: it is a text file/],
    ['a script', () => ({ program: fileOf('#!/bin/sh\n') }), /it is a script/],
    ['a native program', () => ({ program: '/bin/sleep' }), /hosts no .NET runtime/],
    ['a native dll', () => ({ program: fileOf(withoutCliHeader()) }), /native Windows file/],
    ['half a dll', () => ({ program: fileOf(fs.readFileSync(dll).subarray(0, 200)) }), /damaged/],
    ['a library', () => ({ program: path.join(runtimeDirectory, 'System.Linq.dll') }), /class library/],
    ['no runtimeconfig', () => ({ program: fileOf(fs.readFileSync(dll)) }), /App.runtimeconfig.json/],
    [
      'a runtime that is not installed',
      () => ({ program: fileOf(fs.readFileSync(dll), { 'App.runtimeconfig.json': JSON.stringify(future) }) }),
      /before a .NET runtime started[^]*99\.0\.0/,
    ],
    ['a missing cwd', () => ({ cwd: '/nowhere' }), /\/nowhere does not exist.*"cwd"/],
    ['a missing TMPDIR', () => ({ env: { TMPDIR: '/nowhere' } }), /\/nowhere.*TMPDIR/],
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

  it('says so where there is no dotnet', async () => {
    const env = { PATH: '/nowhere', DOTNET_ROOT: undefined, HOME: temporaryDirectory() };
    assert.match(await refusalOf('launch', { program: dll }, { env }), /"dotnet" command is not on PATH/);
  });
});
