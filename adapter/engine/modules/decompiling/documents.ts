// Each outermost type is one decompiled file. Its path names the build and the type, so that a breakpoint which the
// client has kept from an earlier session finds the same text.
import path from 'node:path';
import type { TypeDef } from '../../../metadata/definitions';
import type { Document } from '../../../metadata/portable-pdb';
import type { Module } from '../../../target/module';

const root = '/decompiled/';

const folderOf = (module: Module): string => `${root}${module.name}/${module.metadata.mvid.slice(0, 8)}/`;

export const outermost = (type: TypeDef): TypeDef => (type.enclosing ? outermost(type.enclosing) : type);

/** Anonymous types and the like, for which nobody has written any code. */
export const isCompilersOwn = ({ name }: TypeDef): boolean => /^<(PrivateImplementationDetails)?>/.test(name);

export const isDecompiledPath = (file: string): boolean => file.startsWith(root);

export const documentOf = (module: Module, { token, namespace, name }: TypeDef): Document => ({
  token,
  path: path.posix.join(folderOf(module), namespace, `${name}.cs`),
  hashAlgorithm: undefined,
  hash: Buffer.alloc(0),
  language: 'csharp',
});

export function typeAt(module: Module, file: string): TypeDef | undefined {
  // The name comes first, which spares reading the metadata of every module.
  if (!file.startsWith(`${root}${module.name}/`) || !file.startsWith(folderOf(module))) return undefined;
  const { dir, name } = path.posix.parse(file.slice(folderOf(module).length));
  return module.metadata.findType(dir, name);
}
