import { attempt } from '../../errors/failure';
import type { Module } from '../../target/module';
import type { UserCode } from './user-code';

export interface ModuleView {
  id: number;
  name: string;
  path?: string;
  /** The assembly's. */
  version?: string;
  isOptimized: boolean;
  isUserCode: boolean;
  symbolStatus: string;
  symbolFilePath?: string;
}

export function viewOf(module: Module, userCode: UserCode): ModuleView {
  return {
    id: module.id,
    name: module.name,
    path: module.path,
    version: attempt(() => module.image.assemblyVersion),
    isOptimized: module.isOptimized,
    isUserCode: userCode.isUserModule(module),
    symbolStatus: module.symbols.status,
    symbolFilePath: module.symbols.file,
  };
}
