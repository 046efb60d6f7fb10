// Only its PDB can tell which files a module was built from. These guesses decide which PDB is fetched first.
import path from 'node:path';
import { attempt } from '../../errors/failure';
import { memo } from '../../metadata/memo';
import type { Module } from '../../target/module';

/** Others are precompiled too when a program is published, and others have such names, but seldom both. */
export const seemsOfFramework = (module: Module): boolean =>
  /^(System|Microsoft|netstandard|mscorlib)\./.test(module.name) &&
  (/[\\/]shared[\\/]Microsoft\.\w+\.App[\\/]/.test(module.path ?? '') ||
    (attempt(() => module.image.isReadyToRun) ?? false));

/** The framework's tables are too large to go through for a guess. */
const declares = (module: Module, test: () => boolean): boolean =>
  !seemsOfFramework(module) && (attempt(test) ?? false);

/** Whether a folder of the file has the module's name, or a type of the module has the file's. */
export function mayHaveFile(file: string): (module: Module) => boolean {
  const folders = file.toLowerCase().split(/[\\/]/);
  const [stem] = path.win32.basename(file).split('.');
  return memo(
    (module: Module) =>
      folders.includes(module.assemblyName.toLowerCase()) ||
      declares(module, () => [...module.metadata.typeDefs()].some(({ name }) => name.split('`')[0] === stem)),
  );
}

export function mayHaveMethod(name: string): (module: Module) => boolean {
  return memo((module: Module) => declares(module, () => module.metadata.methodsNamed(name).length > 0));
}
