// Test projects as their templates make them, each with the same tests.
import fs from 'node:fs';
import path from 'node:path';
import type { Configuration, TestList } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { runtimeMajor } from './dotnet';
import { folderWith } from './launching';
import { repositoryRoot } from './paths';
import { dotnet, editProject, newProject, projectIn, type Project } from './projects';
import { Session } from './session';

const name = 'Shop.Tests';
export const platformRunner = JSON.stringify({ test: { runner: 'Microsoft.Testing.Platform' } });

/** The templates of xunit.v3 and TUnit do not come with the SDK, so what they write is written here. */
export function executableWith(packages: Record<string, string>, items = ''): string {
  const references = Object.entries(packages).map(([id, at]) => `<PackageReference Include="${id}" Version="${at}" />`);
  const project = `<Project Sdk="Microsoft.NET.Sdk">
    <PropertyGroup>
      <TargetFramework>net${runtimeMajor}.0</TargetFramework>
      <OutputType>Exe</OutputType>
      <ImplicitUsings>enable</ImplicitUsings>
      <Nullable>enable</Nullable>
    </PropertyGroup>
    <ItemGroup>${references.join('')}${items}</ItemGroup>
  </Project>`;
  return folderWith({ [`${name}.csproj`]: project });
}

export function withTests(folder: string, source: string, files: Record<string, string> = {}): Project {
  for (const sample of ['UnitTest1.cs', 'Test1.cs']) fs.rmSync(path.join(folder, sample), { force: true });
  fs.copyFileSync(
    path.join(repositoryRoot, 'test', 'fixtures', 'test-runs', source),
    path.join(folder, 'CartTests.cs'),
  );
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), text);
  return projectIn(folder);
}

export function xunit3With(packages: Record<string, string>, properties = {}): string {
  const folder = executableWith(packages, '<Using Include="Xunit" />');
  editProject(folder, { DefineConstants: 'XUNIT3', ...properties });
  return folder;
}

export const testProjects = {
  'xUnit 2': async () => withTests(await newProject('xunit', name), 'Xunit.cs'),
  'xUnit 3 with the VSTest adapter': () => {
    const packages = { 'xunit.v3': '3.2.2', 'xunit.runner.visualstudio': '3.1.5', 'Microsoft.NET.Test.Sdk': '17.14.1' };
    return withTests(xunit3With(packages), 'Xunit.cs');
  },
  'xUnit 3 on the platform': () => {
    const folder = xunit3With({ 'xunit.v3.mtp-v2': '4.0.3' }, { UseMicrosoftTestingPlatformRunner: 'true' });
    return withTests(folder, 'Xunit.cs', { 'global.json': platformRunner });
  },
  'NUnit under VSTest': async () => withTests(await newProject('nunit', name), 'NUnit.cs'),
  'NUnit on the platform': async () => {
    const folder = await newProject('nunit', name);
    editProject(folder, { EnableNUnitRunner: 'true', OutputType: 'Exe' });
    return withTests(folder, 'NUnit.cs', { 'global.json': platformRunner });
  },
  'MSTest under VSTest': async () => withTests(await newProject('mstest', name), 'MSTest.cs'),
  'MSTest on the platform': async () =>
    withTests(await newProject('mstest', name, '--test-runner', 'Microsoft.Testing.Platform'), 'MSTest.cs'),
  TUnit: () => withTests(executableWith({ TUnit: '1.87.0' }), 'TUnit.cs'),
} satisfies Record<string, () => Project | Promise<Project>>;

/** Asks an adapter of its own. */
export async function listTests(keys: Configuration): Promise<TestList> {
  const { client } = new Session();
  await initialize(client, {});
  return client.request('sharpstep/tests', keys);
}

/** The names that `dotnet test --list-tests` prints for a built project, sorted. `run` is for one that it refuses. */
export async function namesByDotnetTest(folder: string, command: 'test' | 'run' = 'test'): Promise<string[]> {
  const printed = await dotnet(folder, command, '--no-build', '--list-tests');
  return (printed.match(/^ +(?!duration: )\S.*/gm) ?? []).map((line) => line.trim()).sort();
}
