// Puts together a dotnet root that holds one runtime and its reference assemblies, from the packs on NuGet.
import fs from 'node:fs';
import path from 'node:path';
import { inRoot, runQuietly } from './project.mjs';
import { hostTarget, targets } from './targets.mjs';

const frameworks = ['Microsoft.NETCore.App', 'Microsoft.AspNetCore.App'];
const compilerPackage = 'Microsoft.Net.Compilers.Toolset';

/** An SDK knows no runtime newer than its own, and cannot compile that runtime's C#. */
const beyondSdk = { 11: { runtime: '11.0.0', compiler: '5.12.0' } };

export const sdkMajor = () => Number.parseInt(runQuietly('dotnet', ['--version']));

export const sdkRoot = () => path.dirname(/\[(.+)\]/.exec(runQuietly('dotnet', ['--list-sdks']))[1]);

function restore(project, sdk, contents) {
  fs.mkdirSync(path.dirname(project), { recursive: true });
  fs.writeFileSync(project, `<Project Sdk="${sdk}">${contents}</Project>`);
  runQuietly('dotnet', ['restore', project, '--disable-build-servers', '-p:NuGetAudit=false']);
}

/** Restores a self-contained web project, for which the SDK picks the packs' versions, and tells where each pack is. */
function restorePacks(major, runtimeIdentifier, project) {
  restore(
    project,
    'Microsoft.NET.Sdk.Web',
    `<PropertyGroup>
      <TargetFramework>net${major}.0</TargetFramework>
      <RuntimeIdentifier>${runtimeIdentifier}</RuntimeIdentifier>
      <SelfContained>true</SelfContained>
    </PropertyGroup>`,
  );
  const query = ['-t:ResolveFrameworkReferences', '-getItem:ResolvedFrameworkReference', '-nodeReuse:false'];
  const { Items } = JSON.parse(runQuietly('dotnet', ['msbuild', project, ...query]));
  const packs = Items.ResolvedFrameworkReference.filter(({ Identity }) => frameworks.includes(Identity));
  return {
    packs: packs.map((pack) => ({
      name: pack.Identity,
      runtime: { folder: pack.RuntimePackPath, version: pack.RuntimePackVersion },
      references: { folder: pack.TargetingPackPath, version: pack.TargetingPackVersion },
    })),
  };
}

/** Downloads the packs by their versions, and the compiler that goes with them. */
function downloadPacks({ runtime: version, compiler }, runtimeIdentifier, project) {
  const packagesOf = (name) => [`${name}.Runtime.${runtimeIdentifier}`, `${name}.Ref`];
  const download = (id, exactly) => `<PackageDownload Include="${id}" Version="[${exactly}]" />`;
  restore(
    project,
    'Microsoft.NET.Sdk',
    `<PropertyGroup>
      <TargetFramework>net${sdkMajor()}.0</TargetFramework>
    </PropertyGroup>
    <ItemGroup>
      ${frameworks.flatMap((name) => packagesOf(name).map((id) => download(id, version))).join('')}
      ${download(compilerPackage, compiler)}
    </ItemGroup>`,
  );
  const cache = runQuietly('dotnet', ['msbuild', project, '-getProperty:NuGetPackageRoot', '-nodeReuse:false']).trim();
  const packs = frameworks.map((name) => {
    const [runtime, references] = packagesOf(name).map((id) => ({
      folder: path.join(cache, id.toLowerCase(), version),
      version,
    }));
    return { name, runtime, references };
  });
  return { packs, compiler: path.join(cache, compilerPackage.toLowerCase(), compiler, 'tasks', 'netcore', 'bincore') };
}

function copyFramework({ name, runtime, references }, major, runtimeIdentifier, root) {
  const copy = (from, ...to) => fs.cpSync(from, path.join(root, ...to), { recursive: true });
  for (const part of [`lib/net${major}.0`, 'native']) {
    const from = path.join(runtime.folder, 'runtimes', runtimeIdentifier, part);
    if (fs.existsSync(from)) copy(from, 'shared', name, runtime.version);
  }
  copy(path.join(references.folder, 'ref'), 'packs', `${name}.Ref`, references.version, 'ref');
  for (const file of ['libhostfxr.so', 'hostfxr.dll']) {
    const resolver = path.join(runtime.folder, 'runtimes', runtimeIdentifier, 'native', file);
    if (fs.existsSync(resolver)) copy(resolver, 'host', 'fxr', runtime.version, file);
  }
}

/** A muxer finds runtimes beside its own real path, so it has to be a copy and not a link. */
function copyOwnMuxer(root) {
  for (const part of [process.platform === 'win32' ? 'dotnet.exe' : 'dotnet', 'host']) {
    fs.cpSync(path.join(sdkRoot(), part), path.join(root, part), { recursive: true, dereference: true });
  }
}

/** No pack has the `dotnet` command, so for another platform than this machine's, `addMuxer(root)` must supply it. */
export function dotnetRootOf(major, target = hostTarget, addMuxer = copyOwnMuxer) {
  const { runtimeIdentifier } = targets[target];
  const root = inRoot('build', ...(target === hostTarget ? [] : ['platforms', target]), 'runtimes', String(major));
  if (fs.existsSync(root)) return root;
  console.error(`Restoring .NET ${major} for ${target}...`);
  const work = `${root}.partial`;
  fs.rmSync(work, { recursive: true, force: true });
  const project = path.join(work, 'Packs.csproj');
  const { packs, compiler } = beyondSdk[major]
    ? downloadPacks(beyondSdk[major], runtimeIdentifier, project)
    : restorePacks(major, runtimeIdentifier, project);
  const staging = path.join(work, 'root');
  for (const pack of packs) copyFramework(pack, major, runtimeIdentifier, staging);
  if (compiler) fs.cpSync(compiler, path.join(staging, 'compiler'), { recursive: true });
  addMuxer(staging);
  fs.renameSync(staging, root);
  fs.rmSync(work, { recursive: true });
  return root;
}
