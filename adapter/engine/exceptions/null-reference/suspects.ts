// Finds the instructions that can have met a null. The runtime tells only a range of IL, which may have several. So the
// method is followed from its start with names in place of values, and each instruction in the range is a suspect until
// memory clears it: by showing that its operand is not null, or that the program would not have come so far.
import { unknownCode } from '../../../errors/interpreter';
import { attempt } from '../../../errors/failure';
import { type Instruction, variableOf } from '../../../metadata/instructions';
import type { IlRange } from '../../../metadata/portable-pdb';
import type { Token } from '../../../metadata/tokens';
import { callee } from '../../../target/call-sites';
import { isBranch, isJump } from '../../../target/control-flow';
import { handlersOf, instructionsOf } from '../../../target/instructions';
import { resolveField, resolveMethod } from '../../../target/types/members';
import { spelledName } from '../../../target/types/names';
import { type Field, isReferenceType, type Method, namedPart, type Type } from '../../../target/types/type';
import type { Types } from '../../../target/types/types';
import { quoteString } from '../../../values/text/literals';
import { resultOf } from './calls';
import { Flow } from './flow';
import * as operands from './operand';
import { addressOf, isNull, neverNull, type Operand, plain, receiverText, unknown } from './operand';
import type { Places } from './places';

/** The JIT turns their methods into instructions of the caller, which can fault there. */
const intrinsicTypes =
  /^System\.(Threading\.(Volatile|Interlocked)|Runtime\.(\w+\.(Unsafe|MemoryMarshal)|Intrinsics\..+))$/;

/** How many values the instructions take and give that neither fault on null nor give anything with a name. */
const arities: [names: RegExp, taken: number, given: number][] = [
  [/^(nop|break|constrained|volatile|unaligned|readonly|tail|no)$/, 0, 0],
  [/^(pop|endfilter)$/, 1, 0],
  [/^(ldftn|ldtoken|sizeof|arglist)$/, 0, 1],
  [/^(neg|not|ckfinite|newarr|localloc|mkrefany|refanytype)$/, 1, 1],
  [/^(add|sub|mul|div|rem|and|or|xor|shl|shr)$/, 2, 1],
];

const isStruct = (type: Type | undefined): boolean => type?.kind === 'named' && type.isValueType;

function constantOf({ name, operand }: Instruction): Operand {
  if (!name.startsWith('ldc.i')) return neverNull;
  const suffix = /^ldc\.i4\.(m?\d)$/.exec(name)?.[1];
  return { integer: suffix === undefined ? operand : Number(suffix.replace('m', '-')) };
}

class Search {
  readonly suspects: Operand[] = [];
  private readonly code: Instruction[];
  private readonly ahead = new Map<number, Flow>();
  private readonly stores = new Map<string, number>();
  /** What the temporaries hold that are assigned in one place only, which no loop or await can obscure. */
  private readonly settled = new Map<string, Operand>();
  private flow = new Flow();
  private isInRange = false;
  private awaited: string | undefined;

  constructor(
    private readonly types: Types,
    private readonly method: Method,
    private readonly places: Places,
  ) {
    this.code = instructionsOf(method.module, method.definition);
    for (const [index, instruction] of this.code.entries()) {
      const { name, operand } = instruction;
      // A temporary is cleared once it has served.
      if (!/^st(loc|fld)/.test(name) || this.code[index - 1]?.name === 'ldnull') continue;
      const key =
        name === 'stfld' ? (attempt(() => this.fieldOf(operand).name) ?? '') : `local ${variableOf(instruction)}`;
      this.stores.set(key, (this.stores.get(key) ?? 0) + 1);
    }
  }

  run({ start, end }: IlRange): void {
    const loopHeads = new Set(
      this.code.flatMap((each) =>
        (isJump(each) || isBranch(each) ? [each.operand] : (each.targets ?? [])).filter(
          (target) => target <= each.offset,
        ),
      ),
    );
    for (const { kind, filterStart, handlerStart } of handlersOf(this.method.module, this.method.definition)) {
      for (const entry of [filterStart ?? handlerStart, handlerStart])
        this.ahead.set(entry, new Flow(kind === 'catch' || kind === 'filter' ? [neverNull] : []));
    }
    let goesOn = true;
    for (const [index, instruction] of this.code.entries()) {
      if (instruction.offset >= end) return;
      const jumped = this.ahead.get(instruction.offset);
      this.flow = goesOn ? (jumped?.merge(this.flow) ?? this.flow) : (jumped ?? new Flow());
      if (loopHeads.has(instruction.offset)) this.flow = new Flow(this.flow.stack.map(() => unknown));
      this.isInRange = instruction.offset >= start;
      goesOn = this.branch(instruction) ?? this.step(instruction, this.code[index - 1]) ?? true;
    }
  }

  /** Tells whether the next instruction can follow. Nothing if this is no branch. */
  private branch(instruction: Instruction): boolean | undefined {
    const { flow } = this;
    const { name, operand, targets } = instruction;
    const leadTo = (target: number, taken: Flow): void =>
      void this.ahead.set(target, this.ahead.get(target)?.merge(taken) ?? taken);
    if (isJump(instruction)) {
      // A `finally` runs on the way.
      leadTo(operand, name.startsWith('leave') ? new Flow() : flow);
      return false;
    }
    if (!targets && !isBranch(instruction)) return undefined;
    const isTest = /^br(true|false)/.test(name);
    const [tested = unknown] = flow.take(isTest || targets ? 1 : 2);
    const taken = flow.copy();
    if (isTest) {
      const [whenTrue, whenFalse] = name.startsWith('brtrue') ? [taken, flow] : [flow, taken];
      const truth = operands.truthOf(tested);
      if (truth !== undefined) (truth ? whenFalse : whenTrue).ruleOut(tested);
      // The copy that `?.` and `??` have left.
      if (whenTrue.stack.at(-1) === tested) whenTrue.stack.push({ ...whenTrue.pop(), isNeverNull: true });
    }
    for (const target of targets ?? [operand]) leadTo(target, taken.copy());
    return true;
  }

  /** Gives `false` if no instruction follows it. */
  private step(instruction: Instruction, previous: Instruction | undefined): false | undefined {
    const [family = ''] = instruction.name.split('.');
    if (/^(ret|throw|rethrow|endfinally|jmp)$/.test(family)) {
      // What is thrown may itself be a NullReferenceException.
      const thrown = this.flow.pop();
      if (family.endsWith('throw')) this.suspect(family === 'throw' && isNull(thrown) ? thrown : unknown);
      return false;
    }
    const [, taken, given] = arities.find(([names]) => names.test(family)) ?? [];
    if (taken !== undefined) this.flow.take(taken);
    const results =
      taken === undefined
        ? this.execute(family, instruction, previous)
        : Array<Operand>(given ?? 0).fill(family === 'newarr' ? neverNull : unknown);
    this.flow.stack.push(...[results ?? []].flat());
    return family === 'endfilter' ? false : undefined;
  }

  private execute(
    family: string,
    instruction: Instruction,
    previous: Instruction | undefined,
  ): Operand | Operand[] | void {
    const { flow, places } = this;
    const { name, operand, offset } = instruction;
    const variable = (): Operand =>
      family.includes('arg') ? places.argument(variableOf(instruction)) : places.local(variableOf(instruction), offset);
    const type = (): Type => this.method.resolve(operand as Token);
    switch (family) {
      case 'ldarg':
      case 'ldloc':
        return this.load(variable());
      case 'ldarga':
      case 'ldloca':
        return addressOf(this.load(variable()));
      case 'starg':
      case 'stloc':
        return this.store(variable(), flow.pop(), true);
      case 'ldfld':
        return this.load(this.fieldIn(flow.pop(), operand));
      case 'ldflda':
        return addressOf(this.load(this.fieldIn(flow.pop(), operand)));
      case 'stfld': {
        const value = flow.pop();
        return this.store(this.fieldIn(flow.pop(), operand), value, false);
      }
      case 'ldsfld':
        return places.staticField(this.fieldOf(operand));
      case 'ldsflda':
        return addressOf(places.staticField(this.fieldOf(operand)));
      case 'stsfld':
        return this.store(places.staticField(this.fieldOf(operand)), flow.pop(), false);
      case 'ldelem':
        return this.element(1);
      case 'ldelema':
        return addressOf(this.element(1));
      case 'stelem':
        flow.pop();
        this.element(1);
        return flow.change();
      case 'ldlen':
      case 'ldvirtftn':
        this.dereference(flow.pop());
        return unknown;
      case 'ldind':
      case 'ldobj':
        return this.through(flow.pop());
      case 'stind':
      case 'stobj': {
        const value = flow.pop();
        return this.store(this.through(flow.pop()), value, false);
      }
      case 'initobj':
        return this.store(this.through(flow.pop()), unknown, false);
      case 'ldc':
        return constantOf(instruction);
      case 'ldnull':
        return { text: 'null', integer: 0 };
      case 'ldstr':
        return { isNeverNull: true, text: quoteString(this.method.module.metadata.userString(operand as Token)) };
      case 'dup':
        return Array<Operand>(2).fill(flow.pop());
      case 'conv': {
        const { integer } = flow.pop();
        return /^conv\.i8?$/.test(name) ? { integer } : unknown;
      }
      case 'ceq':
      case 'cgt':
      case 'clt':
        return this.compare(name);
      case 'box':
        return isReferenceType(type())
          ? flow.pop()
          : { isNeverNull: isStruct(flow.pop().type) && !namedPart(type())?.nullableOf };
      case 'castclass':
      case 'isinst':
      case 'unbox':
        return this.convert(name, flow.pop(), type());
      case 'newobj':
        flow.take(callee(this.method.module, operand as Token)?.signature.parameters.length ?? 0);
        flow.change();
        return {
          isNeverNull: true,
          type: attempt(() => resolveMethod(this.types, operand as Token, this.method).owner),
        };
      case 'call':
      case 'callvirt':
        return this.call(
          instruction,
          previous?.name === 'constrained.' ? this.method.resolve(previous.operand as Token) : undefined,
        );
      default:
        throw unknownCode(name);
    }
  }

  private suspect(operand: Operand): void {
    if (this.isInRange && !this.flow.isRuledOut) this.suspects.push(operand);
  }

  private dereference(operand: Operand): void {
    const verdict = isNull(operand);
    if (verdict !== false) this.suspect(operand);
    if (verdict) this.flow.ruleOut(operand);
  }

  /** A temporary goes by what was put into it. */
  private load(place: Operand): Operand {
    const { temporary } = place;
    const held =
      temporary === undefined ? undefined : (this.flow.temporaries.get(temporary) ?? this.settled.get(temporary));
    if (!held) return place;
    const { text, asReceiver, isResult, isHolder, isNeverNull } = plain(held);
    const names = { text, asReceiver, isResult, isHolder, isNeverNull };
    return place.referent ? addressOf({ ...place.referent, ...names }) : { ...place, ...names };
  }

  private store(place: Operand, value: Operand, isLocal: boolean): void {
    const { temporary } = place;
    const { text } = plain(place);
    if (temporary !== undefined) {
      this.flow.temporaries.set(temporary, value);
      if (this.stores.get(temporary) === 1 && value.text !== 'null' && value !== unknown)
        this.settled.set(temporary, value);
    } else if (text !== undefined) {
      this.flow.forgetName(text);
      for (const [key, held] of this.settled) this.settled.set(key, operands.renamedBy(held, text));
    }
    this.flow.change(isLocal);
  }

  private fieldOf(token: number): Field {
    return resolveField(this.types, token as Token, this.method);
  }

  private fieldIn(owner: Operand, token: number): Operand {
    const field = this.fieldOf(token);
    if (field.definition.isStatic) return this.places.staticField(field);
    return this.places.field(
      field.owner.isValueType && !isStruct(owner.type) ? this.through(owner) : this.dereferenced(owner),
      field,
    );
  }

  private dereferenced(operand: Operand): Operand {
    if (!isStruct(operand.type)) this.dereference(operand);
    return operand;
  }

  private through(address: Operand): Operand {
    if (address.referent) return address.referent;
    this.dereference(address);
    return unknown;
  }

  private element(rank: number): Operand {
    const indices = this.flow.take(rank);
    const array = this.dereferenced(this.flow.pop());
    const { read, isStale } = array;
    const at = rank === 1 && indices[0] ? operands.numberOf(indices[0]) : undefined;
    const before = receiverText(array);
    return {
      text: before && `${before}[${indices.map((index) => operands.argumentText(index) ?? '…').join(', ')}]`,
      type: array.type?.kind === 'array' ? array.type.element : undefined,
      read: read && at !== undefined ? () => read().actual.element(at) : undefined,
      isStale,
    };
  }

  /** Only a test for null and a negation are followed. */
  private compare(name: string): Operand {
    const [left = unknown, right] = this.flow.take(2);
    const truth = right?.integer === 0 && /^(ceq|cgt\.un)$/.test(name) ? operands.truthOf(left) : undefined;
    return truth === undefined ? unknown : { truth: name === 'ceq' ? !truth : truth };
  }

  private convert(name: string, value: Operand, type: Type): Operand {
    const [before, target] = [receiverText(value), spelledName(type, 'short')];
    if (name === 'isinst') {
      const text = before && `${before} as ${target}`;
      return { text, asReceiver: text && `(${text})`, type: this.types.primitive('object') };
    }
    const asReceiver = before && `((${target})${before})`;
    if (isReferenceType(type)) return { ...value, type, asReceiver };
    if (type.kind === 'opaque') this.suspect(unknown);
    else if (!namedPart(type)?.nullableOf) this.dereference(value);
    return name === 'unbox' ? addressOf({ type, text: asReceiver }) : { type, text: asReceiver };
  }

  private call({ name, operand }: Instruction, constraint: Type | undefined): Operand | void {
    const { flow, types } = this;
    const site = callee(this.method.module, operand as Token);
    if (!site) throw unknownCode(name);
    const { parameters, hasThis, returnType } = site.signature;
    const owner = this.method.resolve(site.owner);
    if (owner.kind === 'array') {
      if (site.name === 'Set') flow.pop();
      const element = this.element(owner.rank);
      return site.name === 'Set' ? flow.change() : site.name === 'Get' ? element : addressOf(element);
    }
    const method = resolveMethod(types, operand as Token, this.method);
    const args = flow.take(parameters.length);
    const passed = hasThis ? flow.pop() : undefined;
    const receiver = passed && constraint ? this.through(passed) : passed;
    const isVirtual = name === 'callvirt';
    if (receiver && isVirtual && !isStruct(constraint)) {
      // The frames of a method that was emitted at run time are on no stack, and a delegate can lead to one.
      const mayHideFault = site.name === 'Invoke' && isNull(receiver) !== true;
      if (mayHideFault || constraint?.kind === 'opaque') this.suspect(unknown);
      else this.dereference(receiver);
    }
    if (intrinsicTypes.test(method.owner.fullName)) this.suspect(unknown);

    const { result, isPure } = resultOf(types, this.places, { method, receiver, args, isVirtual });
    const awaitResult = this.awaitIn(method, receiver ?? args[0]);
    if (!isPure) flow.change();
    const isVoid = returnType.kind === 'primitive' && returnType.name === 'void';
    return isVoid ? undefined : { ...result, ...awaitResult };
  }

  /** An await is two calls with the suspension between them, or for runtime-async, one. */
  private awaitIn({ definition: { name }, owner }: Method, subject: Operand | undefined): Operand | undefined {
    const isDirect = name === 'Await' && owner.fullName === 'System.Runtime.CompilerServices.AsyncHelpers';
    if (subject && (isDirect || name === 'GetAwaiter')) this.awaited = plain(subject).text;
    if (subject && isDirect) this.dereferenced(subject);
    if (!isDirect && !(name === 'GetResult' && subject?.referent?.temporary)) return undefined;
    const text = this.awaited && `await ${this.awaited}`;
    return { text, asReceiver: text && `(${text})`, isResult: true };
  }
}

/** The operands that can have been the null which an instruction in the range has met. */
export function suspectsIn(types: Types, method: Method, places: Places, range: IlRange): Operand[] {
  const search = new Search(types, method, places);
  search.run(range);
  return search.suspects;
}
