/** Chooses an operator as the compiler does: one that the operands' types declare, or else one of the language's. */
import { maybeInterned, needsCompiler, noOperator } from '../../errors/expressions';
import { attempt } from '../../errors/failure';
import { isTuple } from '../../target/types/names';
import { isReferenceType } from '../../target/types/type';
import type { Value } from '../../values/value';
import { isComparison, type PrefixOperator } from '../primitives/arithmetic';
import { fits } from '../primitives/primitive';
import type { BinaryOperator } from '../syntax/tree';
import { convert, declaredOperators } from './conversions';
import { derived } from './derivation';
import { invoke, withoutRef } from './methods';
import {
  calculated,
  canBeNull,
  describeType,
  folded,
  known,
  type Operand,
  presence,
  readInOrder,
  type Site,
  truth,
} from './operand';
import { applicable, best, type Match } from './overloads';
import { pointerOperation } from './pointers';
import {
  enumOperators,
  haveSameText,
  isEquality,
  type Operator,
  prefixOperators,
  primitiveOperators,
  stringOperators,
} from './predefined-operators';
import {
  isString,
  isTrue,
  lifted,
  nullableOf,
  numericKind,
  orNull,
  present,
  storedKind,
  underlying,
} from './simple-values';
import { mayBeInstance } from './standard-conversions';

const PREFIX_NAMES: Record<PrefixOperator, string> = {
  '+': 'UnaryPlus',
  '-': 'UnaryNegation',
  '!': 'LogicalNot',
  '~': 'OnesComplement',
};

const BINARY_NAMES: Record<BinaryOperator, string> = {
  '+': 'Addition',
  '-': 'Subtraction',
  '*': 'Multiply',
  '/': 'Division',
  '%': 'Modulus',
  '&': 'BitwiseAnd',
  '|': 'BitwiseOr',
  '^': 'ExclusiveOr',
  '<<': 'LeftShift',
  '>>': 'RightShift',
  '>>>': 'UnsignedRightShift',
  '==': 'Equality',
  '!=': 'Inequality',
  '<': 'LessThan',
  '<=': 'LessThanOrEqual',
  '>': 'GreaterThan',
  '>=': 'GreaterThanOrEqual',
};

const isNullLiteral = (operand: Operand): boolean => operand.untyped?.kind === 'null';

export function prefixOperation(site: Site, operator: PrefixOperator, operand: Operand): Operand {
  const matching = (operators: Operator[]) => matches(site, operator, operators, [operand]);
  const own = matching(declared(site, PREFIX_NAMES[operator], [operand]));
  const match = best(site, own.length > 0 ? own : matching(prefixOperators(site.scope, operator, operand)), [operand]);
  if (!match || operand.untyped) throw noOperator(operator, [describeType(operand)]);
  return applied(site, operator, match);
}

export function binaryOperation(site: Site, operator: BinaryOperator, left: Operand, right: Operand): Operand {
  const { scope } = site;
  const operands = [left, right];
  if (operands.some(({ type }) => type.kind === 'pointer')) {
    const operation = pointerOperation(site, operator, left, right, binaryOperation);
    if (operation) return operation;
  }
  if (isEquality(operator) && left.untyped?.kind === 'default' && !right.untyped) {
    return binaryOperation(site, operator, convert(site, left, right.type), right);
  }
  if (isEquality(operator) && right.untyped?.kind === 'default' && !left.untyped) {
    return binaryOperation(site, operator, left, convert(site, right, left.type));
  }
  const matching = (operators: Operator[]) => matches(site, operator, operators, operands);
  const own = matching(declared(site, BINARY_NAMES[operator], operands));
  const predefined = (): Match<Operator>[] => {
    const primitive = primitiveOperators(scope, operator, operands);
    // None can be better than one that takes the operands as they are.
    const exact = primitive.find(({ parameters }) =>
      operands.every(({ type, untyped }, index) => !untyped && type === parameters[index]),
    );
    if (exact) return matching([exact]);
    return [
      ...matching(enumOperators(scope, operator, operands)).slice(0, 1),
      ...matching(primitive),
      ...matching(stringOperators(scope, operator)),
    ];
  };
  const match = best(site, own.length > 0 ? own : predefined(), operands);
  const operation = match
    ? applied(site, operator, match)
    : isEquality(operator) && identity(site, operator, left, right);
  if (operation) return operation;
  if (isEquality(operator) && operands.every(({ type }) => isTuple(underlying(type)))) {
    throw needsCompiler('a comparison of tuples');
  }
  throw noOperator(operator, operands.map(describeType));
}

function declared(site: Site, name: string, operands: readonly Operand[]): Operator[] {
  const types = operands.map(({ type }) => type).filter((type) => !isString(type));
  const names = [...(site.overflow === 'checked' ? [`op_Checked${name}`] : []), `op_${name}`];
  return declaredOperators(types, names).map((method) => ({
    parameters: method.parameterTypes.map(withoutRef),
    result: method.returnType,
    penalty: names.indexOf(method.definition.name),
    folds: false,
    method,
    apply: (_, ...values) => {
      const args = values.map((value) => known(site.text, value));
      return invoke(site, method, undefined, args).read();
    },
  }));
}

function matches(site: Site, symbol: string, operators: Operator[], operands: readonly Operand[]): Match<Operator>[] {
  const mayLift = operands.some((operand) => nullableOf(operand.type) ?? operand.untyped);
  const liftable = mayLift
    ? operators.filter(({ parameters, result }) => ![...parameters, result].some(canBeNull))
    : [];
  return applicable(site, [...operators, ...liftable.map((operator) => lift(site, symbol, operator))], operands);
}

/** The same operator over nullables. */
function lift({ scope }: Site, symbol: string, operator: Operator): Operator {
  const result = isComparison(symbol) ? operator.result : lifted(scope, operator.result);
  const isLogical = storedKind(operator.result) === 'bool' && (symbol === '&' || symbol === '|');
  return {
    parameters: operator.parameters.map((type) => lifted(scope, type)),
    result,
    penalty: operator.penalty,
    method: operator.method,
    folds: false,
    apply: (how, ...nullables) => {
      const values = nullables.flatMap((nullable) => present(nullable) ?? []);
      if (values.length === nullables.length) return orNull(scope, result, operator.apply(how, ...values));
      if (isComparison(symbol)) {
        return scope.overlay.scalar(result, isEquality(symbol) && (values.length === 0) === (symbol === '=='));
      }
      // `false & null` is false and `true | null` is true: the unknown side cannot change them.
      return orNull(scope, result, isLogical ? values.find((value) => isTrue(value) === (symbol === '|')) : undefined);
    },
  };
}

function applied(site: Site, operator: BinaryOperator | PrefixOperator, match: Match<Operator>): Operand {
  const { overload, args: operands } = match;
  const isPlain = site.overflow !== 'checked';
  return derived(
    resultOf(site, match),
    isPlain ? { kind: 'operator', operator, operands, method: overload.method } : undefined,
  );
}

function resultOf(site: Site, { overload, args }: Match<Operator>): Operand {
  const calculate = (isConstant: boolean, overflow = site.overflow) =>
    calculated({ ...site, overflow }, overload.result, isConstant, (how) =>
      overload.apply(how, ...readInOrder(site, args)),
    );
  if (!overload.folds || !args.every((arg) => arg.isConstant)) return calculate(false);
  const kind = numericKind(overload.result);
  if (kind !== 'nint' && kind !== 'nuint') return folded(calculate(true));
  // Unchecked, only a division by zero fails.
  folded(calculate(true, 'unchecked'));
  // The compiler does not know how wide a native integer is, and leaves to the runtime what needs over 32 bits.
  const value = attempt(() => BigInt(calculate(true, 'checked').read().scalar()));
  return calculate(value !== undefined && fits(value, kind === 'nint' ? 'int' : 'uint'));
}

/** `==` where no operator applies: a test for null, or of whether two references are one object. */
function identity(site: Site, operator: BinaryOperator, left: Operand, right: Operand): Operand | undefined {
  if ([left, right].some((operand) => operand.untyped && !isNullLiteral(operand))) return undefined;
  const answer = (test: Operand, meansSame: boolean): Operand => {
    const then = meansSame === (operator === '==');
    const result = truth(site, () => isTrue(test.read()) === then, left.isConstant && right.isConstant);
    return derived(result, { kind: 'choice', test, then, otherwise: !then });
  };
  const other = isNullLiteral(left) ? right : isNullLiteral(right) ? left : undefined;
  if (other) return canBeNull(other.type) ? answer(presence(site, other), false) : undefined;
  if (!isReferenceType(left.type) || !isReferenceType(right.type)) return undefined;
  if (!mayBeInstance(site, left.type, right.type)) return undefined;
  const isSame = truth(site, () => isSameObject(site, left.read(), right.read()), left.isConstant && right.isConstant);
  return answer(derived(isSame, { kind: 'sameObject', operands: [left, right] }), true);
}

function isSameObject({ scope: { overlay } }: Site, left: Value, right: Value): boolean {
  if (left.objectAddress === right.objectAddress) return true;
  const strings = [left, right].filter((value) => !value.isNull && isString(value.actual.type));
  const hasOurString = strings.length === 2 && strings.some((value) => overlay.owns(value.objectAddress));
  if (hasOurString && haveSameText(left, right)) throw maybeInterned();
  return false;
}
