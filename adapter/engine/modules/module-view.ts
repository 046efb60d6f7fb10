import { attempt } from '../../errors/failure';
import type { Module } from '../../target/module';
import type { ModuleView } from '../messages/events';
import type { UserCode } from './user-code';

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
