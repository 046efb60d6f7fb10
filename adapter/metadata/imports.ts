import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import type { Streams } from './streams';
import type { Tables } from './tables';
import { unlessNil, type Token } from './tokens';

/**
 * A `using` directive. Its token is a TypeDef, TypeRef or TypeSpec of the assembly. A namespace behind an extern alias
 * is `Alias::Namespace`.
 */
export type Import =
  | { kind: 'namespace'; namespace: string }
  | { kind: 'type'; token: Token }
  | { kind: 'aliasNamespace'; alias: string; namespace: string }
  | { kind: 'aliasType'; alias: string; token: Token };

const ImportKind = {
  namespace: 1,
  assemblyNamespace: 2,
  type: 3,
  xmlNamespace: 4,
  externAlias: 5,
  aliasAssembly: 6,
  aliasNamespace: 7,
  aliasAssemblyNamespace: 8,
  aliasType: 9,
} as const;

const maxNesting = 1000;

/** Names are shared, so a small blob could expand to more of them than memory holds. */
const maxTotalNameSize = 1024 * 1024;

/** Those of an import scope and of all the scopes around it, innermost first. */
export function readImports({ ImportScope: rows }: Tables, streams: Streams, innermost: Token): Import[] {
  const chain: Token[] = [];
  for (let scope = unlessNil(innermost); scope !== undefined; scope = unlessNil(rows.reference(scope, 'parent'))) {
    if (chain.push(scope) > maxNesting) throw damagedMetadata('a scope of imports lies within itself');
  }
  let totalNameSize = 0;
  const nameAt = (offset: number) => {
    const name = streams.blob(offset);
    totalNameSize += name.length;
    if (totalNameSize > maxTotalNameSize) throw damagedMetadata('the imports of a scope are too long');
    return name.toString('utf8');
  };
  // The outermost scope tells which alias each assembly has.
  const aliases = new Map<number, string>();
  const scopes = chain.toReversed().map((scope) => {
    const reader = new ByteReader(rows.blob(scope, 'imports'));
    return reader.untilEnd(() => readImport(reader, nameAt, aliases)).filter((entry) => entry !== undefined);
  });
  return scopes.reverse().flat();
}

/** Nothing for an extern alias or an XML namespace, which name no namespace or type. */
function readImport(
  reader: ByteReader,
  nameAt: (offset: number) => string,
  aliases: Map<number, string>,
): Import | undefined {
  const text = () => nameAt(reader.compressed());
  const textAfterAssembly = () => {
    const alias = aliases.get(reader.compressed());
    return `${alias === undefined ? '' : `${alias}::`}${text()}`;
  };
  switch (reader.compressed()) {
    case ImportKind.namespace:
      return { kind: 'namespace', namespace: text() };
    case ImportKind.assemblyNamespace:
      return { kind: 'namespace', namespace: textAfterAssembly() };
    case ImportKind.type:
      return { kind: 'type', token: reader.typeToken() };
    case ImportKind.aliasNamespace:
      return { kind: 'aliasNamespace', alias: text(), namespace: text() };
    case ImportKind.aliasAssemblyNamespace:
      return { kind: 'aliasNamespace', alias: text(), namespace: textAfterAssembly() };
    case ImportKind.aliasType:
      return { kind: 'aliasType', alias: text(), token: reader.typeToken() };
    case ImportKind.externAlias:
      reader.compressed();
      return undefined;
    case ImportKind.aliasAssembly: {
      const alias = text();
      aliases.set(reader.compressed(), alias);
      return undefined;
    }
    case ImportKind.xmlNamespace:
      reader.repeat(2, () => reader.compressed());
      return undefined;
    default:
      throw damagedMetadata('an import is of an unknown kind');
  }
}
