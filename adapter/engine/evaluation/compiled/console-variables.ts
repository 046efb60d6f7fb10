import { attempt } from '../../../errors/failure';
import { variableExpired } from '../../../errors/roslyn';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { type Address, addressBytes } from '../../../target/memory';
import type { Type } from '../../../target/types/type';
import type { Overlay } from '../../../values/overlay';
import { Snapshot } from '../../../values/snapshot';
import type { Value } from '../../../values/value';
import type { Variable } from '../../../values/variables';
import type { FuncEvalContext } from '../../func-eval/context';
import { contentsOf, isProgramsOwn, isString } from './holders';

type Declaration = Compiled['declarations'][number];

/** One that a line has declared while no code could run. Its holder is an object of the interpreter's. */
interface Interpreted {
  readonly type: Type;
  /** Nothing once the program has run. */
  holder: { type: Type; address: Address } | undefined;
  /** What is left of it then, if anything. */
  copy: Snapshot | string | undefined;
}

type Declared = { readonly declaration: Declaration } & ({ readonly inProgram: Snapshot } | Interpreted);

function copyOf(value: Value, overlay: Overlay): Interpreted['copy'] {
  // A program that can only be read never runs, and has no handles to give.
  if (!overlay.target.host.live) return undefined;
  if (isProgramsOwn(value, overlay)) return attempt(() => new Snapshot(overlay.target, value.type, value.bytes()));
  return isString(value) ? value.text() : undefined;
}

function resourceOf(declared: Declared): Disposable | undefined {
  if ('inProgram' in declared) return declared.inProgram;
  return typeof declared.copy === 'object' ? declared.copy : undefined;
}

/** The variables and the generic functions that lines of the console have declared. */
export class ConsoleVariables implements Disposable {
  /** As they were typed, by name. */
  readonly functions = new Map<string, string>();
  private readonly declared = new Map<string, Declared>();
  /** The overlay that has the interpreted lines' writes. They rest on addresses that hold until the program runs. */
  private latest: { overlay: Overlay; epoch: number } | undefined;

  get isEmpty(): boolean {
    return this.declared.size === 0;
  }

  has(name: string): boolean {
    return this.declared.has(name);
  }

  /** Whether only the interpreter can change it. */
  isInterpreted(name: string, overlay: Overlay): boolean {
    const declared = this.declared.get(name);
    return declared !== undefined && 'holder' in declared && !!declared.holder && !!this.homeFor(overlay);
  }

  /** A value that has the writes of the interpreted lines, while they hold. */
  stateFor(overlay: Overlay): Value | undefined {
    return this.homeFor(overlay)?.null();
  }

  variables(overlay: Overlay): Variable[] {
    return [...this.declared.values()].map((declared) => {
      const { value, ...variable } = this.variableOf(declared, overlay);
      return { ...variable, value: value.at(overlay.target.types.current(value.type), value.place, value.tupleNames) };
    });
  }

  /** Takes over what a line has declared, and gives the last variable. `holders` may be the interpreter's. */
  keep({ declarations, functions, result }: Compiled, holders: Value, context: FuncEvalContext): Variable | undefined {
    const { overlay, target } = context.scope;
    const isInterpreted = overlay.owns(holders.objectAddress);
    if (isInterpreted && !this.homeFor(overlay)) {
      for (const declared of this.declared.values()) if ('holder' in declared) declared.holder = undefined;
    }
    for (const [name, text] of Object.entries(functions)) {
      this.undeclare(name, context);
      this.functions.set(name, text);
    }
    const added = declarations.map((declaration, index): Declared => {
      const { name } = declaration;
      const holder = holders.element(index + (result ? 1 : 0)).actual;
      const { type } = contentsOf(holder, name, undefined);
      const declared = isInterpreted
        ? { declaration, type, holder: { type: holder.type, address: holder.objectAddress }, copy: undefined }
        : { declaration, inProgram: new Snapshot(target, holder.type, holder.bytes()) };
      this.undeclare(name, context);
      this.declared.set(name, declared);
      return declared;
    });
    if (isInterpreted) this.advanceTo(overlay.homeOf(holders), context);
    const last = added.at(-1);
    return last && this.variableOf(last, overlay);
  }

  [Symbol.dispose](): void {
    for (const declared of this.declared.values()) resourceOf(declared)?.[Symbol.dispose]();
    this.declared.clear();
  }

  private homeFor({ epoch, blocks }: Overlay): Overlay | undefined {
    const { latest } = this;
    return latest?.epoch === epoch && latest.overlay.blocks === blocks ? latest.overlay : undefined;
  }

  private advanceTo(result: Overlay, { own }: FuncEvalContext): void {
    // The result's own overlay starts afresh if that is computed again.
    const overlay = result.child();
    overlay.startFrom([result]);
    this.latest = { overlay, epoch: overlay.epoch };
    for (const declared of this.declared.values()) {
      if (!('holder' in declared) || !declared.holder) continue;
      const old = resourceOf(declared);
      if (old) own(old);
      declared.copy = copyOf(this.variableOf(declared, overlay).value, overlay);
    }
  }

  private variableOf(declared: Declared, overlay: Overlay): Variable {
    const { name, tupleNames, isConstant, isDynamic } = declared.declaration;
    const declaration = isDynamic
      ? ({ type: { kind: 'primitive', name: 'object' }, dynamicFlags: [true] } as const)
      : undefined;
    const within = (holder: Value): Variable => ({
      name,
      value: contentsOf(holder, name, tupleNames),
      isConstant,
      declaration,
    });
    if ('inProgram' in declared) return within(declared.inProgram.valueIn(overlay));

    const { type, holder, copy } = declared;
    const home = this.homeFor(overlay);
    const expire = (): never => {
      throw variableExpired(name);
    };
    if (home && holder) {
      return within(
        home.root(holder.type, () => (this.homeFor(overlay) ? { bytes: addressBytes(holder.address) } : expire())),
      );
    }
    const left =
      typeof copy === 'string' ? overlay.string(copy) : (copy?.valueIn(overlay) ?? overlay.root(type, expire));
    return { name, value: left.at(type, left.place, tupleNames), isConstant, isCopy: true, declaration };
  }

  private undeclare(name: string, { own }: FuncEvalContext): void {
    // The old variable may be on show until the stop is over.
    const old = this.declared.get(name);
    const resource = old && resourceOf(old);
    if (resource) own(resource);
    this.declared.delete(name);
    this.functions.delete(name);
  }
}
