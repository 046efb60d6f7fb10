import assert from 'node:assert/strict';
import path from 'node:path';
import { findProject, type ProjectKind } from '../../adapter/launch/projects/find-project';
import { chooseFramework } from '../../adapter/launch/projects/frameworks';
import { folderWith } from '../support/launching';
import { isOn } from '../support/platforms';

const library = '<Project Sdk="Microsoft.NET.Sdk"><!-- <OutputType>Exe</OutputType> --></Project>';
const program =
  '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType></PropertyGroup></Project>';
const web = '<Project Sdk="Microsoft.NET.Sdk.Web" />';
const tests = program.replace('</Project>', '<ItemGroup><PackageReference Include="xunit.v3" /></ItemGroup>$&');

function found(files: Record<string, string>, kind: ProjectKind, project = '.'): string {
  const folder = folderWith(files);
  return path.relative(folder, findProject(path.join(folder, project), undefined, kind)).replaceAll(path.sep, '/');
}

describe('finding the project', () => {
  const shop = { 'src/App/App.csproj': program, 'src/Core/Core.fsproj': library, 'test/App.Tests.csproj': tests };

  it('takes the only program, or the only test project, below a folder', () => {
    assert.equal(found(shop, 'program'), 'src/App/App.csproj');
    assert.equal(found(shop, 'tests'), 'test/App.Tests.csproj');
  });

  it('keeps to the projects of a solution, in either format', () => {
    const files = {
      ...shop,
      'Web/Web.csproj': web,
      'Old.sln': String.raw`Project("{FAE04EC0}") = "App", "src\App\App.csproj", "{1}"`,
      'New.slnx': '<Solution><Project Path="Web/Web.csproj" /><Project Path="src/Core/Core.fsproj" /></Solution>',
    };
    assert.equal(found(files, 'program', 'Old.sln'), 'src/App/App.csproj');
    assert.equal(found(files, 'program', 'New.slnx'), 'Web/Web.csproj');
  });

  it("keeps to the projects of a solution filter, which count from the solution's folder", () => {
    const filter = (...projects: string[]) =>
      `\uFEFF// Ours.\r\n${JSON.stringify({ solution: { path: '..\\Shop.sln', projects } })}`;
    const files = {
      ...shop,
      'Web/Web.csproj': web,
      'filters/App.slnf': filter('src\\App\\App.csproj', 'test\\App.Tests.csproj'),
      'filters/Stale.slnf': filter('src\\App\\App.csproj', 'Gone\\Gone.csproj'),
      'filters/Other.slnf': '{ "projects": [] }',
    };
    assert.equal(found(files, 'program', 'filters/App.slnf'), 'src/App/App.csproj');
    assert.equal(found(files, 'tests', 'filters/App.slnf'), 'test/App.Tests.csproj');
    assert.throws(() => found(files, 'program', 'filters/Stale.slnf'), /Gone.csproj, which does not exist/);
    assert.throws(() => found(files, 'program', 'filters/Other.slnf'), /not a solution filter/);
  });

  it('lists the candidates when there are several', () => {
    const several = /several projects.*\n(.*Web.csproj\n.*App.csproj|.*App.csproj\n.*Web.csproj)$/;
    assert.throws(() => found({ ...shop, 'Web/Web.csproj': web }, 'program'), several);
  });

  it('says what is wrong with a place that has none', () => {
    assert.throws(() => found({}, 'program'), /There is no project in/);
    assert.throws(() => found({}, 'program', 'App.csproj'), /does not exist/);
    assert.throws(() => found({ 'App.dll': '' }, 'program', 'App.dll'), /give it as "program"/);
  });

  it('takes the newest framework that runs on this system', () => {
    const targeted = ['net48', 'net8.0', 'net10.0', 'net11.0-windows', 'netstandard2.0'];
    assert.equal(chooseFramework('App', targeted, undefined), isOn('win32') ? 'net11.0-windows' : 'net10.0');
    assert.throws(() => chooseFramework('App', ['net48'], undefined), /needs .NET 8 or later/);
  });
});
