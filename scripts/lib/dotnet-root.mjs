// Puts together a dotnet root that holds one runtime and its reference assemblies, from the packs on NuGet.
import fs from 'node:fs';
import path from 'node:path';
import { inRoot, runQuietly } from './project.mjs';

const frameworks = ['Microsoft.NETCore.App', 'Microsoft.AspNetCore.App'];
const runtimeIdentifier = 'linux-x64';

/** Restores a self-contained web project, for which the SDK picks the packs' versions, and tells where each pack is. */
function restorePacks(major, directory) {
  const project = path.join(directory, 'Packs.csproj');
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(
    project,
    `<Project Sdk="Microsoft.NET.Sdk.Web">
      <PropertyGroup>
        <TargetFramework>net${major}.0</TargetFramework>
        <RuntimeIdentifier>${runtimeIdentifier}</RuntimeIdentifier>
        <SelfContained>true</SelfContained>
        <NuGetAudit>false</NuGetAudit>
      </PropertyGroup>
    </Project>`,
  );
  runQuietly('dotnet', ['restore', project, '--disable-build-servers']);
  const query = ['-t:ResolveFrameworkReferences', '-getItem:ResolvedFrameworkReference', '-nodeReuse:false'];
  return JSON.parse(runQuietly('dotnet', ['msbuild', project, ...query])).Items.ResolvedFrameworkReference;
}

function copyFramework(pack, major, root) {
  const copy = (from, ...to) => fs.cpSync(from, path.join(root, ...to), { recursive: true });
  for (const part of [`lib/net${major}.0`, 'native']) {
    const from = path.join(pack.RuntimePackPath, 'runtimes', runtimeIdentifier, part);
    if (fs.existsSync(from)) copy(from, 'shared', pack.Identity, pack.RuntimePackVersion);
  }
  copy(path.join(pack.TargetingPackPath, 'ref'), 'packs', pack.TargetingPackName, pack.TargetingPackVersion, 'ref');
}

/** A muxer finds runtimes beside its own real path, so it has to be a copy and not a link. */
function copyMuxer(root) {
  const [, sdks] = /\[(.+)\]/.exec(runQuietly('dotnet', ['--list-sdks']));
  for (const part of ['dotnet', 'host']) {
    fs.cpSync(path.join(sdks, '..', part), path.join(root, part), { recursive: true, dereference: true });
  }
}

export function dotnetRootOf(major) {
  const root = inRoot('build', 'runtimes', String(major));
  if (fs.existsSync(root)) return root;
  console.error(`Restoring .NET ${major}...`);
  const work = `${root}.partial`;
  fs.rmSync(work, { recursive: true, force: true });
  const packs = restorePacks(major, work).filter(({ Identity }) => frameworks.includes(Identity));
  const staging = path.join(work, 'root');
  for (const pack of packs) copyFramework(pack, major, staging);
  copyMuxer(staging);
  fs.renameSync(staging, root);
  fs.rmSync(work, { recursive: true });
  return root;
}
