import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { sdkRoot } from '../dotnet';
import { repositoryRoot } from '../paths';

const project = path.join(repositoryRoot, 'test', 'fixtures', 'SymbolPackages', 'SymbolPackages.csproj');
const cache = path.join(repositoryRoot, 'build', 'symbol-packages');

/** One dll of each package that the SymbolPackages project lists. NuGet is asked only for those not yet here. */
export async function restoreSymbolPackages(): Promise<string[]> {
  const dlls = [...fs.readFileSync(project, 'utf8').matchAll(/Include="(.+?)" Version="\[(.+?)\]"/g)].map(
    ([, name, version]) => path.join(cache, name.toLowerCase(), version, 'lib', 'netstandard2.0', `${name}.dll`),
  );
  if (!dlls.every((dll) => fs.existsSync(dll))) {
    const folders = ['--packages', cache, `-p:BaseIntermediateOutputPath=${path.join(cache, 'obj')}/`];
    await promisify(execFile)(path.join(sdkRoot, 'dotnet'), [
      'restore',
      project,
      '--disable-build-servers',
      ...folders,
    ]);
  }
  return dlls;
}
