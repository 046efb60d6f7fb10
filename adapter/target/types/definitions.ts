// From a reference to a type to the module that defines it, through any forwarders on the way.
import type { TypeDef } from '../../metadata/definitions';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import type { Module } from '../module';
import type { Modules } from '../modules';

export interface Definition {
  module: Module;
  type: TypeDef;
}

const longestChain = 16;
const isFrameworkName = (assembly: string): boolean => /^(System|Microsoft|mscorlib|netstandard)(\.|$)/.test(assembly);

/** Goes by the assembly's name, so Microsoft's packages count too. */
export const isFramework = (module: Module): boolean => isFrameworkName(module.assemblyName);

function findIn(module: Module, namespace: string, name: string): Definition | undefined {
  const type = module.metadata.findType(namespace, name);
  return type && { module, type };
}

function findNested(outer: Definition | undefined, name: string): Definition | undefined {
  const type = outer?.type.nested.find((nested) => nested.name === name);
  return outer && type && { module: outer.module, type };
}

export class Definitions {
  private references = new WeakMap<Module, Map<Token, Definition>>();

  constructor(private readonly modules: Modules) {}

  /** To be called when an edit has given a module new definitions. */
  forget(): void {
    this.references = new WeakMap();
  }

  /** For a TypeDef or a TypeRef. Nothing where the defining assembly is not available. */
  of(module: Module, token: Token, depth = 0): Definition | undefined {
    if (tableOf(token) === Table.TypeDef) return { module, type: module.metadata.typeDef(token) };
    let known = this.references.get(module);
    if (!known) this.references.set(module, (known = new Map<Token, Definition>()));
    const definition = known.get(token) ?? (depth < longestChain ? this.follow(module, token, depth) : undefined);
    if (definition) known.set(token, definition);
    return definition;
  }

  /** By a name such as `Ns.Outer+Inner`: in `preferred`, else in the core library, else in any loaded module. */
  named(fullName: string, preferred?: Module): Definition | undefined {
    const [outer = '', ...nested] = fullName.split('+');
    const dot = outer.lastIndexOf('.');
    for (const module of new Set([preferred ?? this.modules.core, this.modules.core, ...this.modules])) {
      const found = nested.reduce(findNested, findIn(module, outer.slice(0, Math.max(dot, 0)), outer.slice(dot + 1)));
      if (found) return found;
    }
    return undefined;
  }

  private follow(module: Module, token: Token, depth: number): Definition | undefined {
    const { scope, namespace, name } = module.metadata.typeRef(token);
    if (tableOf(scope) === Table.TypeRef) return findNested(this.of(module, scope, depth + 1), name);
    if (tableOf(scope) !== Table.AssemblyRef) return findIn(module, namespace, name);

    let assembly: string | undefined = module.metadata.assemblyRef(scope).name;
    let home = this.modules.referencedBy(module, scope) ?? this.modules.inFrameworkFolder(assembly);
    for (let hops = 0; home && hops < longestChain; hops++) {
      const found = findIn(home, namespace, name);
      if (found) return found;
      assembly = home.metadata.forwardedTo(namespace, name)?.name;
      home =
        assembly === undefined
          ? undefined
          : (this.modules.named(assembly)[0] ?? this.modules.inFrameworkFolder(assembly));
    }
    // In a single-file app the facades cannot be read until code needs them, while the types behind them may long be in use.
    return assembly !== undefined && isFrameworkName(assembly) ? this.inFramework(namespace, name) : undefined;
  }

  private inFramework(namespace: string, name: string): Definition | undefined {
    for (const module of this.modules) {
      const found = isFrameworkName(module.assemblyName) ? findIn(module, namespace, name) : undefined;
      if (found && (found.type.flags & visibilityMask) === publicVisibility) return found;
    }
    return undefined;
  }
}

const visibilityMask = 0x7;
const publicVisibility = 0x1;
