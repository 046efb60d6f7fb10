/** From a bound expression to the operations of a hit filter, by each operand's derivation. */
import { outsideOnly } from '../../errors/breakpoints';
import { attempt } from '../../errors/failure';
import type { Address } from '../../target/memory';
import { resolveVirtual } from '../../target/types/dispatch';
import { isReferenceType, type Method, type Type } from '../../target/types/type';
import { isScalarName } from '../../values/scalars';
import { fieldIn } from '../../values/value';
import type { Derivation } from '../binding/derivation';
import type { Receiver } from '../binding/methods';
import type { Operand } from '../binding/operand';
import { isCoreType, isString, nullableOf, storedKind, underlying } from '../binding/simple-values';
import { isComparison } from '../primitives/arithmetic';
import { type Builder, constantItem, isWide, type Item, kindOf, nullItem } from './builder';
import { compareDecimals, decimalConstant, toDecimal } from './decimals';
import { complemented, negated } from './il-arithmetic';
import { inline, mayBeOverridden } from './inlining';
import {
  characterOf,
  containsText,
  elementAddress,
  hasText,
  haveSameText,
  instanceField,
  lengthOf,
  type Lowering,
  staticField,
} from './objects';
import { variableItem } from './variables';

/** For a nullable, the item is what it holds, which means something only if `hasValue`. */
type Result = Item & { hasValue?: Item };
type Of<Kind> = Extract<Derivation, { kind: Kind }>;

const [yes, no] = [constantItem('bool', true), constantItem('bool', false)];

const refusal = ({ text }: Operand): Error => outsideOnly(`only the debugger computes '${text}'`);

const constantText = (operand: Operand | undefined): string | undefined =>
  operand?.isConstant && isString(operand.type) && !operand.read().isNull ? operand.read().text() : undefined;

export class OperandLowering {
  private readonly builder: Builder;
  /** Those that are computed on every way to here. An operand is read once, as another thread may change it. */
  private known = new Map<Operand, Result>();

  constructor(
    private readonly lowering: Lowering,
    private readonly framePointer: Address,
  ) {
    this.builder = lowering.builder;
  }

  lower(operand: Operand): Result {
    const result = this.known.get(operand) ?? this.compute(operand);
    this.known.set(operand, result);
    return result;
  }

  private compute(operand: Operand): Result {
    const { builder, lowering } = this;
    const { type, derivation, origin } = operand;
    if (lowering.sharedArguments.has(type)) throw outsideOnly(`the type of '${operand.text}' may be a type parameter`);
    if (operand.isConstant) return this.constant(operand);
    if (origin?.kind === 'call') return this.opened(this.call(origin.method, origin.receiver, origin.args), type);
    switch (derivation?.kind) {
      case 'variable':
        return this.opened(variableItem(lowering, operand.read(), this.framePointer), type);
      case 'absent':
        return { kind: kindOf(underlying(type)), term: 0n, hasValue: no };
      case 'field': {
        const { field, receiver } = derivation;
        const isStatic = field.definition.isStatic || !receiver;
        const item = isStatic ? staticField(lowering, field) : instanceField(lowering, this.holder(receiver), field);
        return this.opened(this.followed(item, field.type), type);
      }
      case 'element':
        return this.opened(this.element(operand, derivation), type);
      case 'length':
        return lengthOf(lowering, this.lower(derivation.of));
      case 'converted':
        if (storedKind(type) === 'decimal') return toDecimal(builder, this.lower(derivation.of));
        return builder.convert(this.lower(derivation.of), kindOf(type));
      case 'present': {
        const { hasValue, ...item } = this.lower(derivation.of);
        return hasValue ?? (item.kind === 'reference' ? builder.compare('!=', item, nullItem) : yes);
      }
      case 'unwrapped': {
        const { hasValue, ...item } = this.lower(derivation.of);
        builder.require(hasValue ?? yes);
        return item;
      }
      case 'operator':
        return this.operator(operand, derivation);
      case 'sameObject': {
        const [left = nullItem, right = nullItem] = derivation.operands.map((each) => this.lower(each));
        return builder.compare('==', left, right);
      }
      case 'choice':
        return this.choice(type, derivation);
      case 'boxed':
      case undefined:
        throw refusal(operand);
    }
  }

  private constant(operand: Operand): Item {
    const [kind, value] = [kindOf(operand.type), operand.read()];
    if (isScalarName(kind)) return constantItem(kind, value.scalar());
    if (value.isNull) return nullItem;
    if (storedKind(operand.type) === 'decimal') return decimalConstant(value.bytes());
    throw refusal(operand);
  }

  /** A nullable has been taken apart, and a number has no address. */
  private holder(operand: Operand): Item {
    const item = this.lower(operand);
    if (item.hasValue || isScalarName(item.kind)) throw refusal(operand);
    return item;
  }

  private followed(item: Item, type: Type): Item {
    return type.kind === 'byref' ? this.builder.read(item, 0, type.target) : item;
  }

  private opened(item: Item, type: Type): Result {
    if (!nullableOf(type)) return item;
    const part = (name: string): Item => instanceField(this.lowering, item, fieldIn(type, name));
    return { hasValue: part('hasValue'), ...part('value') };
  }

  private element(operand: Operand, { of, indices: [index] }: Of<'element'>): Item {
    const { lowering } = this;
    if (!index || (of.type.kind === 'array' && !of.type.isVector)) throw refusal(operand);
    const [holder, position] = [this.lower(of), this.lower(index)];
    if (isString(of.type)) return characterOf(lowering, holder, position);
    return this.builder.read(elementAddress(lowering, holder, position, operand.type), 0, operand.type);
  }

  private call(method: Method, receiver: Receiver | undefined, operands: readonly Operand[]): Item {
    const { builder, lowering } = this;
    const flag = operands[0]?.derivation;
    const isHasFlag = isCoreType(method.owner, 'System.Enum') && method.definition.name === 'HasFlag';
    if (isHasFlag && flag?.kind === 'boxed' && flag.of.type === receiver?.type) {
      const [flags, wanted] = [this.lower(receiver), this.lower(flag.of)];
      return builder.compare('==', builder.calculate('&', flags, wanted), wanted);
    }
    const self = method.definition.isStatic || !receiver ? undefined : this.holder(receiver);
    const text = self && isString(method.owner) && operands.length === 1 ? constantText(operands[0]) : undefined;
    if (self && text !== undefined && ['Equals', 'Contains'].includes(method.definition.name)) {
      builder.require(self);
      return (method.definition.name === 'Equals' ? hasText : containsText)(lowering, self, text);
    }
    const args = operands.map((operand, index) => {
      const item = this.lower(operand);
      if (item.hasValue || (item.kind !== 'address' && method.parameterTypes[index]?.kind === 'byref'))
        throw refusal(operand);
      return item;
    });
    const callee = self && receiver && !receiver.isBase ? this.dispatched(method, receiver, self) : method;
    return this.followed(inline(lowering, callee, self ? [self, ...args] : args), method.returnType);
  }

  /** An object of another type than this hit's leaves its hit to the debugger. */
  private dispatched(method: Method, receiver: Operand, self: Item): Method {
    const { builder } = this;
    const { types, runtimeTypes } = this.lowering.scope.target;
    if (!isReferenceType(receiver.type)) {
      if (method.owner !== receiver.type) throw refusal(receiver);
      return method;
    }
    if (!mayBeOverridden(method)) return method;
    const type = attempt(() => receiver.read().actual.type);
    const id = type?.kind === 'named' && !type.isValueType ? runtimeTypes.idOf(type) : undefined;
    if (!type || id === undefined) throw refusal(receiver);
    builder.require(builder.compare('==', builder.at(self, 0, 'long'), constantItem('long', id)));
    return resolveVirtual(types, method, type);
  }

  private operator(operand: Operand, { operator, operands, method }: Of<'operator'>): Result {
    const { builder } = this;
    if (operands.some(({ type }) => isString(type)) && !method) {
      if (operator !== '==' && operator !== '!=') throw refusal(operand);
      const isEqual = this.sameText(operands);
      return operator === '==' ? isEqual : builder.not(isEqual);
    }
    const [first = no, second] = operands.map((each): Result => this.lower(each));
    const [left, right] = [(first as Result).hasValue, second?.hasValue];
    const apply = (): Item => {
      if (!method) return this.predefined(operand, operator, first, second);
      if (method.parameterTypes.some((type) => nullableOf(type) ?? type.kind === 'byref')) throw refusal(operand);
      return inline(this.lowering, method, second ? [first, second] : [first]);
    };
    if (!left) return this.opened(apply(), operand.type);

    // Lifted. `&` and `|` of two `bool?` have a logic of their own.
    if (first.kind === 'bool' && !isComparison(operator) && second) throw refusal(operand);
    const hasValue = right ? builder.calculate('&', left, right) : left;
    if (!isComparison(operator)) return this.either(operand.type, hasValue, apply, undefined);
    const isEquality = operator === '==' || operator === '!=';
    const withNull = (): Item => (isEquality && right ? builder.compare(operator, left, right) : no);
    return this.either(operand.type, hasValue, apply, withNull);
  }

  private predefined(operand: Operand, operator: Of<'operator'>['operator'], left: Item, right?: Item): Item {
    const { builder } = this;
    if (!isScalarName(left.kind)) {
      // The only struct whose operators the language defines.
      if (!right || !isComparison(operator)) throw refusal(operand);
      return compareDecimals(this.lowering, operator, left, right);
    }
    if (operator === '!') return builder.not(left);
    if (operator === '~') return complemented(builder, left);
    if (!right) return operator === '-' ? negated(builder, left) : left;
    if (isComparison(operator)) return builder.compare(operator, left, right);
    if (operator !== '>>>') return builder.calculate(operator, left, right);
    const shifted = builder.calculate('>>', builder.convert(left, isWide(left) ? 'ulong' : 'uint'), right);
    return builder.convert(shifted, left.kind);
  }

  private sameText(operands: readonly Operand[]): Item {
    const written = operands.find((each) => constantText(each) !== undefined);
    const [left = nullItem, right = nullItem] = operands
      .filter((each) => each !== written)
      .map((each) => this.lower(each));
    if (written) return hasText(this.lowering, left, written.read().text());
    const isNull = left.term === 0n || right.term === 0n;
    return isNull ? this.builder.compare('==', left, right) : haveSameText(this.lowering, left, right);
  }

  private choice(type: Type, { test, then, otherwise }: Of<'choice'>): Result {
    const branch = (side: Operand | boolean) => (): Result =>
      typeof side === 'boolean' ? constantItem('bool', side) : this.lower(side);
    const chosen = this.lower(test);
    if (chosen.term === yes.term) {
      const result = branch(then)();
      return nullableOf(type) ? { ...result, hasValue: result.hasValue ?? yes } : result;
    }
    return this.either(type, chosen, branch(then), otherwise === undefined ? undefined : branch(otherwise));
  }

  /** Without `otherwise` that side is null. A side of a nullable type may give the underlying one. */
  private either(type: Type, test: Item, then: () => Result, otherwise: (() => Result) | undefined): Result {
    const { builder } = this;
    const [second, end] = [builder.newLabel(), builder.newLabel()];
    const result = builder.newVariable(kindOf(underlying(type)));
    const hasValue = nullableOf(type) && builder.newVariable('bool');
    const side = (compute: () => Result): void => {
      const before = new Map(this.known);
      const item = compute();
      builder.assign(result, item);
      if (hasValue) builder.assign(hasValue, item.hasValue ?? yes);
      this.known = before;
    };
    builder.branch(test, false, second);
    side(then);
    builder.jump(end);
    builder.place(second);
    side(otherwise ?? (() => ({ ...nullItem, hasValue: no })));
    builder.place(end);
    return { ...result, hasValue };
  }
}
