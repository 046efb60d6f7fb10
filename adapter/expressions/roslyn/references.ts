import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors/failure';
import { Table, tokenOf } from '../../metadata/tokens';
import { seesInternals } from '../../target/friends';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import { allInterfaces } from '../../target/types/assignability';
import { isReferenceType, type Type } from '../../target/types/type';
import type { TupleNames } from '../../values/tuple-names';
import type { FrameDescription, LoadedAssembly, TypeDescription } from './protocol';

/** The compiler knows an assembly by the name in its metadata, whatever its file is called. */
export const declaredName = (module: Module): string =>
  attempt(() => module.metadata.assembly?.name) ?? module.assemblyName;

/** The assemblies that code of the module `home` is compiled against: one of each name, and the copy that it would get. */
export class References {
  private readonly chosen = new Map<string, Module>();

  constructor(
    private readonly target: Target,
    private readonly home: Module,
  ) {}

  /** Each part of the type, outer before inner, takes one flag off `dynamicFlags`. */
  describe(type: Type, names?: TupleNames, dynamicFlags: boolean[] = []): TypeDescription {
    if (dynamicFlags.shift()) return { kind: 'dynamic' };
    switch (type.kind) {
      case 'named': {
        const { module, definition } = type;
        if (this.choose(module) !== module) {
          const object = this.target.types.primitive('object');
          return isReferenceType(type) ? this.describe(object) : { kind: 'unresolved', name: '' };
        }
        const args = type.args.map((arg, index) => this.describe(arg, names?.inner[index], dynamicFlags));
        return {
          kind: 'named',
          assembly: declaredName(module),
          token: definition.token,
          args,
          elements: names?.elements,
        };
      }
      case 'array':
        return { kind: 'array', args: [this.describe(type.element, names?.inner[0], dynamicFlags)], rank: type.rank };
      case 'pointer':
        return { kind: 'pointer', args: [this.describe(type.target, names?.inner[0])] };
      case 'byref':
        return this.describe(type.target, names);
      case 'opaque': {
        if (!type.signature) return { kind: 'unresolved', name: type.name };
        const { parts, convention } = type.signature;
        const args = parts.map((part) => this.describe(part));
        return { kind: 'functionPointer', args, refs: parts.map(({ kind }) => kind === 'byref'), convention };
      }
    }
  }

  /** The type, its base types and its interfaces, less those that were emitted at run time. */
  describeSupertypes(type: Type): TypeDescription[] {
    const named = type.kind === 'named' ? type : this.target.types.core('System.Array');
    const all = [...new Set([type, ...named.lineage, ...allInterfaces(named)])];
    return all.filter((each) => each.kind !== 'named' || !each.module.isEmitted).map((each) => this.describe(each));
  }

  /** Those that are loaded, and those that a type has been described from. */
  list(received: Set<string>): Pick<FrameDescription, 'assemblies' | 'folders'> {
    const modules = [this.home, this.target.modules.core, ...this.target.modules];
    for (const module of modules) this.choose(module);
    const assemblies = [...this.chosen.values()].map((module) => this.assemblyOf(module, received));
    return { assemblies, folders: [...new Set(modules.flatMap(({ path: file }) => (file ? path.dirname(file) : [])))] };
  }

  /** The one that is chosen for a name, which may be an assembly of the framework that is not loaded yet. */
  named(name: string): Module | undefined {
    const { modules } = this.target;
    const wanted = name.toLowerCase();
    const loaded = (): Module | undefined =>
      modules.named(name)[0] ?? modules.withHidden.find((each) => declaredName(each).toLowerCase() === wanted);
    return this.chosen.get(wanted) ?? this.copyNamed(wanted) ?? loaded() ?? modules.inFrameworkFolder(name);
  }

  private choose(module: Module): Module {
    const name = declaredName(module).toLowerCase();
    const chosen = this.chosen.get(name) ?? this.copyNamed(name) ?? module;
    this.chosen.set(name, chosen);
    return chosen;
  }

  private copyNamed(name: string): Module | undefined {
    const { home, target } = this;
    if (declaredName(home).toLowerCase() === name) return home;
    const index = home.metadata.assemblyRefs.findIndex((each) => each.name.toLowerCase() === name);
    return index < 0 ? undefined : target.modules.referencedBy(home, tokenOf(Table.AssemblyRef, index + 1));
  }

  /**
   * The helper edits the metadata that it is sent, to make accessible what `home` may use. The tokens of `home` must
   * also be those that were loaded, whatever is on disk by now.
   */
  private assemblyOf(module: Module, received: Set<string>): LoadedAssembly {
    const name = declaredName(module);
    if (!module.edits && !seesInternals(this.home, module) && module.path && fs.existsSync(module.path))
      return { name, path: module.path };
    const id = `${module.id}.${module.edits?.generation ?? ''}`;
    const metadata = received.has(id) ? undefined : module.image.metadataBytes().toString('base64');
    received.add(id);
    return { name, id, metadata };
  }
}
