/**
 * A getter or a method that only reads and computes becomes part of the test. Each way through its IL is written out by
 * itself, and one that meets anything else, such as a store, a loop or a throw, leaves the hit to the debugger.
 */
import { outsideOnly } from '../../errors/breakpoints';
import { Failure } from '../../errors/failure';
import { type Instruction, variableOf } from '../../metadata/instructions';
import type { Token } from '../../metadata/tokens';
import { instructionsOf } from '../../target/instructions';
import { resolveField, resolveMethod } from '../../target/types/members';
import type { Method, Type } from '../../target/types/type';
import { isCoreType, isString } from '../binding/simple-values';
import { type Builder, type Item, kindOf, nullItem } from './builder';
import { calculated, compared, kindsBySuffix, onStack } from './il-arithmetic';
import {
  characterOf,
  elementAddress,
  haveSameText,
  instanceField,
  lengthOf,
  type Lowering,
  staticField,
} from './objects';

const deepestCall = 4;

export const mayBeOverridden = ({ definition, owner }: Method): boolean =>
  definition.isOverridable && !owner.definition.isSealed;

/** What the JIT compiles by itself, or the library with vectors. */
function intrinsic(lowering: Lowering, method: Method, [first, second]: readonly Item[]): Item | undefined {
  const { builder, scope } = lowering;
  const { owner, parameterTypes } = method;
  const { name } = method.definition;
  if (!first || !owner.isCore) return undefined;
  if (isString(owner) && name === 'get_Length') return lengthOf(lowering, first);
  if (!second) return undefined;
  if (isString(owner) && name === 'get_Chars') return characterOf(lowering, first, second);

  if (/^System\.(ReadOnly)?Span`1$/.test(owner.fullName) && name === 'get_Item') {
    const [reference, length] = ['_reference', '_length'].map((each) => owner.findField(each));
    const [element] = owner.args;
    if (!reference || !length || !element) return undefined;
    builder.require(builder.compare('<', { kind: 'ulong', term: second.term }, instanceField(lowering, first, length)));
    return builder.indexed(instanceField(lowering, first, reference), 0, second, scope.target.layouts.sizeOf(element));
  }

  const isEquality = /^(op_(In)?equality|Equals)$/i.test(name) && parameterTypes.every((type) => type === owner);
  const sameWord = (at: number): Item =>
    builder.compare('==', builder.at(first, at, 'long'), builder.at(second, at, 'long'));
  let isEqual: Item;
  if (isEquality && isString(owner)) isEqual = haveSameText(lowering, first, second);
  else if (isEquality && isCoreType(owner, 'System.Guid')) isEqual = builder.calculate('&', sameWord(0), sameWord(8));
  else return undefined;
  return name === 'op_Inequality' ? builder.not(isEqual) : isEqual;
}

/** The state of one way. Nothing is ever changed in the program, so a copy of a struct is its address. */
interface Way {
  readonly stack: Item[];
  readonly locals: (Item | undefined)[];
}

class Inliner {
  returns = false;
  private readonly builder: Builder;
  private readonly code: ReadonlyMap<number, Instruction>;

  constructor(
    private readonly lowering: Lowering,
    private readonly method: Method,
    private readonly args: readonly Item[],
    private readonly depth: number,
    private readonly leave: (result: Item) => void,
  ) {
    this.builder = lowering.builder;
    this.code = new Map(instructionsOf(method.module, method.definition).map((each) => [each.offset, each]));
  }

  follow(offset: number, way: Way): void {
    const { operations } = this.builder;
    for (let at: number | undefined = offset; at !== undefined;) {
      const instruction = this.code.get(at);
      const written = operations.length;
      try {
        if (!instruction) throw this.refusal();
        at = this.run(instruction, way);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        operations.length = written;
        return this.builder.jump('unknown');
      }
    }
  }

  refusal(): Failure {
    return outsideOnly(`it runs '${this.method.definition.name.replace(/^get_/, '')}'`);
  }

  /** Gives the offset at which this way goes on. */
  private run(instruction: Instruction, way: Way): number | undefined {
    const { builder, method } = this;
    const { name, operand, next } = instruction;
    const { stack, locals } = way;
    const pop = (): Item => this.known(stack.pop());
    if (name === 'ret') {
      this.leave(builder.convert(pop(), kindOf(method.returnType)));
      this.returns = true;
      return undefined;
    }
    if (/^b(r|eq|ne|ge|gt|le|lt)(true|false)?\b/.test(name)) {
      if (operand < next) throw this.refusal();
      if (/^br(\.s)?$/.test(name)) return operand;
      const taken = builder.newLabel();
      const test = compared(builder, name, pop) ?? pop();
      if (test.kind === 'address') throw this.refusal();
      builder.branch(test, !name.startsWith('brfalse'), taken);
      this.follow(next, { stack: [...stack], locals: [...locals] });
      builder.place(taken);
      this.follow(operand, way);
      return undefined;
    }
    if (name.startsWith('stloc')) {
      const index = variableOf(instruction);
      const type = method.resolve(this.known(method.body?.locals[index]));
      locals[index] = builder.convert(pop(), kindOf(type));
    } else if (name === 'pop') pop();
    else if (!/^(nop|volatile\.|readonly\.)$/.test(name))
      stack.push(onStack(builder, this.result(instruction, way, pop)));
    return next;
  }

  private result(instruction: Instruction, { stack, locals }: Way, pop: () => Item): Item {
    const { builder, lowering, method } = this;
    const { types } = lowering.scope.target;
    const [stem, suffix = ''] = instruction.name.split('.');
    const token = instruction.operand as Token;
    const typeBySuffix = (): Type =>
      suffix === '' ? method.resolve(token) : types.primitive(kindsBySuffix[suffix] ?? 'object');
    const struct = (item: Item, type: Type): Item =>
      this.known(type.kind !== 'byref' && kindOf(type) === 'address' ? item : undefined);
    switch (stem) {
      case 'ldnull':
        return nullItem;
      case 'dup':
        return this.known(stack.at(-1));
      case 'ldarg':
        return this.known(this.args[variableOf(instruction)]);
      case 'ldloc':
        return this.known(locals[variableOf(instruction)]);
      case 'ldarga': {
        const type = method.parameterTypes[token - Number(!method.definition.isStatic)];
        return struct(this.known(this.args[token]), this.known(type));
      }
      case 'ldloca':
        return struct(this.known(locals[token]), method.resolve(this.known(method.body?.locals[token])));
      case 'ldfld':
        return instanceField(lowering, pop(), resolveField(types, token, method));
      case 'ldflda':
        return builder.at(pop(), lowering.scope.target.layouts.offsetOf(resolveField(types, token, method)), 'address');
      case 'ldsfld':
        return staticField(lowering, resolveField(types, token, method));
      case 'ldlen':
        return builder.convert(lengthOf(lowering, pop()), 'long');
      case 'ldind':
      case 'ldobj':
        return builder.read(this.address(pop()), 0, typeBySuffix());
      case 'ldelem':
      case 'ldelema': {
        const [index, array, type] = [pop(), pop(), typeBySuffix()];
        const address = elementAddress(lowering, array, index, type);
        return stem === 'ldelem' ? builder.read(address, 0, type) : address;
      }
      case 'call':
      case 'callvirt':
        return this.call(resolveMethod(types, token, method), stem === 'callvirt', pop);
      default:
        return this.known(compared(builder, instruction.name, pop) ?? calculated(builder, instruction, pop));
    }
  }

  private call(callee: Method, isVirtual: boolean, pop: () => Item): Item {
    if ((isVirtual && mayBeOverridden(callee)) || this.depth === deepestCall) throw this.refusal();
    const args = callee.parameterTypes.toReversed().map((type) => this.builder.convert(pop(), kindOf(type)));
    const self = callee.definition.isStatic ? [] : [pop()];
    return inline(this.lowering, callee, [...self, ...args.reverse()], this.depth + 1);
  }

  /** Unlike a pointer that was made from a number, this leads somewhere. */
  private address(item: Item): Item {
    return this.known(item.kind === 'address' ? item : undefined);
  }

  private known<T>(value: T | undefined): T {
    if (value === undefined) throw this.refusal();
    return value;
  }
}

/** `args` start with the receiver. A `ref` that is returned is an address. */
export function inline(lowering: Lowering, method: Method, args: readonly Item[], depth = 0): Item {
  const { builder } = lowering;
  const [self] = method.definition.isStatic ? [] : args;
  if (self?.kind === 'reference') builder.require(self);
  const special = intrinsic(lowering, method, args);
  if (special) return special;

  const [result, end] = [builder.newVariable(kindOf(method.returnType)), builder.newLabel()];
  const inliner = new Inliner(
    lowering,
    method,
    args.map((arg) => onStack(builder, arg)),
    depth,
    (item) => {
      builder.assign(result, item);
      builder.jump(end);
    },
  );
  const hasPlace = !self || self.kind === 'reference' || self.kind === 'address';
  if (hasPlace && method.body?.handlers.length === 0) inliner.follow(0, { stack: [], locals: [] });
  if (!inliner.returns) throw inliner.refusal();
  builder.place(end);
  return result;
}
