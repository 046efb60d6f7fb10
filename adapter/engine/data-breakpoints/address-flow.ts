// Follows the address of a watched field through one method's IL, to the instructions that may write there.
//
// A breakpoint binds only where the JIT maps IL to native code: where the evaluation stack is empty, and in code for
// debugging also behind a call or a `nop`. So each store is known by the last such boundaries before it.
import type { MethodDef } from '../../metadata/definitions';
import { type Instruction, variableOf } from '../../metadata/instructions';
import type { IlOffset, Token } from '../../metadata/tokens';
import { callee } from '../../target/call-sites';
import { isJump, successors } from '../../target/control-flow';
import type { Slot } from '../../target/frame-slots';
import { handlersOf, instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import { stackEffectOf } from './stack-effects';

/** A variable and fields from there on. They lead to the object that is written to, or to a `ref` into it. */
export interface Source {
  /** Nothing where the first field is static. */
  readonly slot?: Slot;
  readonly fields: readonly Token[];
}

export interface Store {
  readonly offset: IlOffset;
  readonly next: IlOffset;
  /** The address goes to a method whose own stores are not watched. */
  readonly isCall: boolean;
  /** Whether it is a call that may wait for another thread, or one comes between a start and it. */
  readonly mayBlock: boolean;
  /** Whether a boundary comes right after it. */
  readonly isLast: boolean;
  /** As it can be read at each of `starts`. */
  readonly source: Source | undefined;
  readonly starts: readonly IlOffset[];
}

/** What is known beyond the method, and who hears where the address leaves it. */
export interface Surroundings {
  /** The arguments that may hold the address. */
  readonly args: ReadonlySet<number>;
  /** A `carrier` may hold the address. What is `beside` shares a struct with the watched field, and is not it. */
  roleOf(field: Token): 'watched' | 'carrier' | 'beside' | undefined;
  /** Whether a value of the field's or token's type can hold an address, as a `ref` or a span can. */
  canCarry(token: Token): boolean;
  /** `positions` are those of the arguments that hold the address, where `this` is 0. */
  call(
    method: Token,
    positions: number[],
    instruction: Instruction,
  ): { mayWrite: boolean; givesAddress: boolean; isAtomic?: boolean };
  keptIn(field: Token): void;
  returned(): void;
}

interface Operand {
  /** It may point into the watched field, or hold something that does. */
  readonly isAddress?: boolean;
  readonly source?: Source;
  /** For the address of a variable. */
  readonly variable?: string;
}

interface State {
  stack: Operand[];
  /** The boundaries from which this point is reached without passing another, and the same for an empty stack alone. */
  starts: IlOffset[];
  emptyAt: IlOffset[];
  /** The variables that were assigned since `starts`, `heap` for any field, and `call` for any call. */
  changed: string[];
}

const union = <T>(one: T[], other: T[]): T[] => [...new Set([...one, ...other])];
const keyOf = (slot: Slot | undefined): string => `${slot?.kind} ${slot?.index}`;

const slotOf = (instruction: Instruction): Slot => ({
  kind: instruction.name.includes('arg') ? 'argument' : 'local',
  index: variableOf(instruction),
});

function merged(one: State | undefined, other: State): State {
  if (!one) return { ...other, stack: [...other.stack] };
  return {
    stack: one.stack.map((operand, index) =>
      operand === other.stack[index] ? operand : { isAddress: operand.isAddress || other.stack[index]?.isAddress },
    ),
    starts: union(one.starts, other.starts),
    emptyAt: union(one.emptyAt, other.emptyAt),
    changed: union(one.changed, other.changed),
  };
}

const stateWith = (...stack: Operand[]): State => ({ stack, starts: [], emptyAt: [], changed: [] });

export class AddressFlow {
  private readonly carriers: Set<string>;
  private stores: Store[] = [];
  private state = stateWith();

  constructor(
    private readonly module: Module,
    private readonly method: MethodDef,
    private readonly around: Surroundings,
    /** The code may be optimized, and so have no boundary behind a call. */
    private readonly isOptimized: boolean,
  ) {
    this.carriers = new Set([...around.args].map((index) => keyOf({ kind: 'argument', index })));
  }

  findStores(): Store[] {
    // A variable that holds the address anywhere is taken to hold it everywhere.
    for (let known = -1; known < this.carriers.size;) {
      known = this.carriers.size;
      this.stores = [];
      this.pass();
    }
    return this.stores;
  }

  /** ECMA-335 III.1.7.5 promises that one pass forwards tells the stack at every instruction. */
  private pass(): void {
    const states = new Map<number, State>();
    for (const { kind, handlerStart, filterStart } of handlersOf(this.module, this.method)) {
      if (kind !== 'catch' && kind !== 'filter') continue;
      states.set(handlerStart, stateWith({})).set(filterStart ?? handlerStart, stateWith({}));
    }
    const targets = new Set<number>();
    let previous = '';
    for (const instruction of instructionsOf(this.module, this.method)) {
      const { offset, name } = instruction;
      const state = (this.state = states.get(offset) ?? stateWith());
      // The JIT forgets the call at the end of a basic block.
      const isBehindCall = /^(call|new(obj|arr)|nop)/.test(previous) && !targets.has(offset);
      const isEmpty = state.stack.length === 0 && !previous.endsWith('.');
      if (isEmpty) state.emptyAt = [offset];
      if (isEmpty || isBehindCall) Object.assign(state, { starts: [offset], changed: [] });
      this.run(instruction);
      if (name.startsWith('leave')) state.stack = [];
      for (const next of successors(instruction)) {
        if (next > offset) states.set(next, merged(states.get(next), state));
        if (next !== instruction.next || isJump(instruction)) targets.add(next);
      }
      previous = name;
    }
  }

  private run(instruction: Instruction): void {
    const { name } = instruction;
    const { stack } = this.state;
    if (name === 'dup') return void stack.push(stack.at(-1) ?? {});
    if (name === 'ret') return void (stack.pop()?.isAddress && this.around.returned());
    if (/^(call|newobj)/.test(name)) return this.call(instruction);
    const { pops, pushes } = stackEffectOf(name);
    const operands = stack.splice(stack.length - pops);
    if (pushes > 0) stack.push(this.load(instruction, operands));
    else this.store(instruction, operands);
  }

  private load(instruction: Instruction, operands: Operand[]): Operand {
    const { name } = instruction;
    const token = instruction.operand as Token;
    const [first = {}] = operands;
    if (/^ld(arg|loc)/.test(name)) {
      const slot = slotOf(instruction);
      const variable = /^ld(arg|loc)a/.test(name) ? keyOf(slot) : undefined;
      const source = this.state.changed.includes(keyOf(slot)) ? undefined : { slot, fields: [] };
      if (variable) this.forgetSources((each) => keyOf(each.slot) === variable);
      return { isAddress: this.carriers.has(keyOf(slot)), source, variable };
    }
    if (/^lds?fld/.test(name)) {
      const role = this.around.roleOf(token);
      const isOfAddress = name.endsWith('a');
      if (isOfAddress && role === 'watched') return { isAddress: true, source: first.source };
      if (role === 'carrier') return { isAddress: true };
      if (first.isAddress) {
        if (this.around.canCarry(token)) return { isAddress: true };
        return isOfAddress && role !== 'beside' ? first : {};
      }
      const from = name.startsWith('lds') ? { fields: [] } : first.source;
      return from && !this.state.changed.includes('heap')
        ? { source: { ...from, fields: [...from.fields, token] } }
        : {};
    }
    if (name === 'castclass') return first;
    if (name === 'ldobj') return { isAddress: first.isAddress && this.around.canCarry(token) };
    const keepsAddress = /^(conv\.[iu]8?$|add|sub|mkrefany|refanyval)/.test(name);
    return { isAddress: keepsAddress && operands.some(({ isAddress }) => isAddress) };
  }

  private store(instruction: Instruction, operands: Operand[]): void {
    const { name } = instruction;
    const token = instruction.operand as Token;
    const [first = {}] = operands;
    const givesAddress = operands.at(-1)?.isAddress;
    if (/^st(arg|loc)/.test(name)) {
      const variable = keyOf(slotOf(instruction));
      if (givesAddress) this.carriers.add(variable);
      this.state.changed = [...this.state.changed, variable];
      return this.forgetSources(({ slot }) => keyOf(slot) === variable);
    }
    if (!/^(st|cp|init)/.test(name)) return;
    const role = name.endsWith('fld') ? this.around.roleOf(token) : undefined;
    const isThroughAddress = first.isAddress && name !== 'stsfld' && role !== 'beside';
    if (role === 'watched' || isThroughAddress)
      this.note(instruction, 'store', name === 'stsfld' ? undefined : first.source);
    if (givesAddress && name.endsWith('fld')) this.around.keptIn(token);
    if (givesAddress && first.variable) this.carriers.add(first.variable);
    this.state.changed = [...this.state.changed, 'heap'];
    this.forgetSources(({ fields }) => fields.length > 0);
  }

  private call(instruction: Instruction): void {
    const { name } = instruction;
    const token = instruction.operand as Token;
    const signature =
      name === 'calli' ? this.module.metadata.callSignature(token) : callee(this.module, token)?.signature;
    if (!signature) return;
    const { hasThis, parameters, returnType } = signature;
    const { stack } = this.state;
    if (name === 'calli') stack.pop();
    const args = stack.splice(stack.length - parameters.length - Number(hasThis && name !== 'newobj'));
    if (name === 'newobj') args.unshift({});
    const positions = args.flatMap(({ isAddress }, index) => (isAddress ? index : []));
    const { mayWrite, givesAddress, isAtomic } = this.around.call(token, positions, instruction);
    if (mayWrite)
      this.note(
        instruction,
        isAtomic ? 'atomic' : 'call',
        positions.length === 1 ? args[positions[0] ?? 0]?.source : undefined,
      );
    const isVoid = returnType.kind === 'primitive' && returnType.name === 'void';
    // A struct is constructed in place.
    if (givesAddress && isVoid && args[0]?.variable) this.carriers.add(args[0].variable);
    this.state.changed = [...this.state.changed, 'heap', 'call'];
    this.forgetSources(({ fields }) => fields.length > 0);
    if (name === 'newobj' || !isVoid) this.state.stack.push({ isAddress: givesAddress });
  }

  private note({ offset, next }: Instruction, kind: 'store' | 'atomic' | 'call', source: Source | undefined): void {
    const isCall = kind !== 'store';
    const { stack, starts, emptyAt, changed } = this.state;
    const mayBlock =
      kind === 'call' || changed.includes('call') || (this.isOptimized && starts.join() !== emptyAt.join());
    const isLast = isCall || stack.length === 0;
    this.stores.push({
      offset,
      next,
      isCall,
      mayBlock,
      isLast,
      source,
      starts: this.isOptimized ? union(starts, emptyAt) : starts,
    });
  }

  /** What is on the stack was loaded earlier, and can no longer be found the same way. */
  private forgetSources(isOutdated: (source: Source) => boolean): void {
    const { stack } = this.state;
    for (const [index, operand] of stack.entries())
      if (operand.source && isOutdated(operand.source)) stack[index] = { ...operand, source: undefined };
  }
}
