import type { Compiled } from '../../../expressions/roslyn/compiler';
import { type Module, residentAssembly } from '../../../target/module';
import type { Target } from '../../../target/target';
import type { FuncEvalContext } from '../../func-eval/context';

const mostKept = 64;

/** Compiled expressions as modules that the interpreter reads, and the runtime never loads. */
export class Images {
  private resident: Module | undefined;
  /** By expression, the most recently used last. */
  private readonly opened = new Map<number, { module: Module; references: Map<string, Module | undefined> }>();

  residentOf({ modules }: Target, { resident }: Compiled): Module {
    return (this.resident ??= modules.open(resident, () => modules.core));
  }

  moduleOf(compiled: Compiled, { scope: { target }, own }: FuncEvalContext): Module {
    const { id, image, assemblyNamed, declarations } = compiled;
    const find = (name: string): Module | undefined =>
      name === residentAssembly ? this.residentOf(target, compiled) : assemblyNamed(name);
    const open = (): { module: Module; references: Map<string, Module | undefined> } => {
      const references = new Map<string, Module | undefined>();
      const module = target.modules.open(image, (name) => references.get(name));
      for (const { name } of module.metadata.assemblyRefs) references.set(name, find(name));
      return { module, references };
    };
    // Its types may still be on show.
    const release = (old: number): void => {
      const module = this.opened.get(old)?.module;
      if (module) own({ [Symbol.dispose]: () => target.types.forget(module) });
      this.opened.delete(old);
    };

    // The types of a declared variable last as long as that does.
    if (declarations.length > 0) return open().module;
    // A name may mean another assembly by now, as when a plug-in has been loaded again.
    if ([...(this.opened.get(id)?.references ?? [])].some(([name, module]) => find(name) !== module)) release(id);
    const entry = this.opened.get(id) ?? open();
    this.opened.delete(id);
    this.opened.set(id, entry);
    const [oldest] = this.opened.keys();
    if (oldest !== undefined && this.opened.size > mostKept) release(oldest);
    return entry.module;
  }
}
