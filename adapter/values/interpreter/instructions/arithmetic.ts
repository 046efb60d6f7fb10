import { invalidCode } from '../../../errors/interpreter';
import type { Machine } from '../machine';
import { asInt, asLong, asNumber, asReal, isPlain, isZero, longOf, Real, type Slot } from '../slots';
import type { Linker, Linkers } from './site';

interface Operation {
  int: (left: number, right: number) => number;
  /** Exact; the result is narrowed or checked afterwards. */
  long: (left: bigint, right: bigint) => bigint;
  real?: (left: number, right: number) => number;
  divides?: boolean;
  /** For operands that are not negative. A result is exact if it is a safe integer. */
  plain?: (left: number, right: number) => number;
}

const bitsOf = (slot: Slot): number => (typeof slot === 'number' ? 32 : 64);

const narrowed = (bits: number, value: bigint): Slot =>
  bits === 32 ? Number(BigInt.asIntN(32, value)) : BigInt.asIntN(64, value);

function onReals({ real }: Operation, left: Real, right: Real): Real {
  if (!real) throw invalidCode();
  return new Real(real(left.value, right.value), left.isSingle && right.isSingle);
}

/** For the operations that can throw. They are computed on the operands' exact integer values. */
function exactly(machine: Machine, operation: Operation, isUnsigned: boolean, left: Slot, right: Slot): Slot {
  const bits = Math.max(bitsOf(left), bitsOf(right));
  const wrap = (value: bigint): bigint => (isUnsigned ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value));
  const [first, second] = [wrap(asLong(left)), wrap(asLong(right))];
  if (operation.divides && isZero(right)) throw machine.raising('DivideByZeroException');
  const result = operation.long(first, second);
  // The remainder of the smallest integer and -1 fails as their quotient does.
  const checked = operation.divides && second === -1n ? -first : result;
  if (wrap(checked) !== checked) throw machine.raising('OverflowException');
  return narrowed(bits, result);
}

function binary(operation: Operation): Linker {
  const { int, long, plain, divides = false } = operation;
  return (site) => {
    const isUnsigned = site.has('un');
    const isChecked = site.has('ovf');
    return (activation) => {
      const right = activation.pop();
      const left = activation.pop();
      if (
        typeof left === 'number' &&
        typeof right === 'number' &&
        !isChecked &&
        (!divides || (left >= 0 && right > 0))
      ) {
        activation.push(int(left, right) | 0);
        return;
      }
      if (left instanceof Real) return activation.push(onReals(operation, left, asReal(right)));
      const [first, second] = [asNumber(left), asNumber(right)];
      const result = plain && isPlain(first) && isPlain(second) ? plain(first, second) : -1;
      const areInts = typeof left === 'number' && typeof right === 'number';
      if (areInts ? result >= 0 && result < 2 ** 31 : isPlain(result))
        activation.push(areInts ? result | 0 : longOf(result));
      else if (isChecked || divides) activation.push(exactly(activation.machine, operation, isUnsigned, left, right));
      else activation.push(BigInt.asIntN(64, long(asLong(left), asLong(right))));
    };
  };
}

function shift(int: (value: number, count: number) => number, long: (value: bigint, count: bigint) => bigint): Linker {
  return () => (activation) => {
    const count = asInt(activation.pop());
    const value = activation.pop();
    if (typeof value === 'number') activation.push(int(value, count) | 0);
    else activation.push(BigInt.asIntN(64, long(asLong(value), BigInt(count & 63))));
  };
}

function unary(apply: (operand: Slot) => Slot): Linker {
  return () => (activation) => activation.push(apply(activation.pop()));
}

function negated(operand: Slot): Slot {
  if (operand instanceof Real) return new Real(-operand.value, operand.isSingle);
  return narrowed(bitsOf(operand), -asLong(operand));
}

const signedRight = shift(
  (value, count) => value >> count,
  (value, count) => value >> count,
);
const unsignedRight = shift(
  (value, count) => value >>> count,
  (value, count) => BigInt.asUintN(64, value) >> count,
);

export const arithmetic: Linkers = {
  add: binary({ int: (a, b) => a + b, long: (a, b) => a + b, real: (a, b) => a + b, plain: (a, b) => a + b }),
  sub: binary({ int: (a, b) => a - b, long: (a, b) => a - b, real: (a, b) => a - b, plain: (a, b) => a - b }),
  mul: binary({ int: Math.imul, long: (a, b) => a * b, real: (a, b) => a * b, plain: (a, b) => a * b }),
  div: binary({
    int: (a, b) => a / b,
    long: (a, b) => a / b,
    real: (a, b) => a / b,
    plain: (a, b) => (a - (a % b)) / b,
    divides: true,
  }),
  rem: binary({
    int: (a, b) => a % b,
    long: (a, b) => a % b,
    real: (a, b) => a % b,
    plain: (a, b) => a % b,
    divides: true,
  }),
  and: binary({ int: (a, b) => a & b, long: (a, b) => a & b }),
  or: binary({ int: (a, b) => a | b, long: (a, b) => a | b }),
  xor: binary({ int: (a, b) => a ^ b, long: (a, b) => a ^ b }),
  shl: shift(
    (value, count) => value << count,
    (value, count) => value << count,
  ),
  shr: (site) => (site.has('un') ? unsignedRight : signedRight)(site),
  neg: unary(negated),
  not: unary((operand) => (typeof operand === 'number' ? ~operand : ~asLong(operand))),
  ckfinite: () => (activation) => {
    const real = asReal(activation.pop());
    if (!Number.isFinite(real.value)) throw activation.machine.raising('OverflowException');
    activation.push(real);
  },
};
