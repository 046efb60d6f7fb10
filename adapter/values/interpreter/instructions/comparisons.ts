import { isBlockAddress } from '../../blocks';
import type { Activation } from '../activation';
import { areOneLiteral } from '../literals';
import { asAddress, asLong, asNumber, asReal, isPlain, isZero, Real } from '../slots';
import type { Linker, Linkers, Site } from './site';

type Relation = (left: number | bigint, right: number | bigint) => boolean;

/** Pops two operands and compares them. */
type Test = (activation: Activation) => boolean;

/** `un` means unsigned for integers, and for reals that the test holds if either is not a number. */
function ordering(relation: Relation): (site: Site) => Test {
  return (site) => {
    const un = site.has('un');
    return (activation) => {
      const right = activation.pop();
      const left = activation.pop();
      if (typeof left === 'number' && typeof right === 'number') {
        return un ? relation(left >>> 0, right >>> 0) : relation(left, right);
      }
      if (left instanceof Real) {
        const other = asReal(right).value;
        return relation(left.value, other) || (un && (Number.isNaN(left.value) || Number.isNaN(other)));
      }
      const [first, second] = [asNumber(left), asNumber(right)];
      if (isPlain(first) && isPlain(second)) return relation(first, second);
      if (un) return relation(BigInt.asUintN(64, asLong(left)), BigInt.asUintN(64, asLong(right)));
      return relation(asLong(left), asLong(right));
    };
  };
}

function equality(expected: boolean): (site: Site) => Test {
  return ({ routine }) => {
    // The core library compares strings by reference only as a short cut to comparing their characters.
    const { owner } = routine.method;
    const mindsInterning = !owner.isCore || owner.primitive === 'object';
    return (activation) => {
      const right = activation.pop();
      const left = activation.pop();
      if (typeof left === 'number' && typeof right === 'number') return (left === right) === expected;
      if (left instanceof Real) return (left.value === asReal(right).value) === expected;
      if (typeof left !== typeof right) return (asLong(left) === asLong(right)) === expected;
      if (typeof left === 'bigint') {
        const { machine } = activation;
        const [one, other] = [asAddress(left), asAddress(right)];
        if (one === other) return (left === right) === expected;
        // Only the interpreter's own objects stand in for others.
        if (one === 0 || other === 0 || (!isBlockAddress(one) && !isBlockAddress(other))) return !expected;
        const isSame =
          machine.typeObjects.areOne(one, other) ||
          machine.members.areOne(one, other) ||
          (mindsInterning && areOneLiteral(machine, one, other));
        return isSame === expected;
      }
      return (left === right) === expected;
    };
  };
}

function branching(testAt: (site: Site) => Test): Linker {
  return (site) => {
    const test = testAt(site);
    const { destination } = site;
    return (activation) => {
      if (test(activation)) activation.next = destination;
    };
  };
}

function pushing(testAt: (site: Site) => Test): Linker {
  return (site) => {
    const test = testAt(site);
    return (activation) => activation.push(test(activation) ? 1 : 0);
  };
}

const greater = ordering((left, right) => left > right);
const less = ordering((left, right) => left < right);

export const comparisons: Linkers = {
  ceq: pushing(equality(true)),
  cgt: pushing(greater),
  clt: pushing(less),
  beq: branching(equality(true)),
  bne: branching(equality(false)),
  bgt: branching(greater),
  blt: branching(less),
  bge: branching(ordering((left, right) => left >= right)),
  ble: branching(ordering((left, right) => left <= right)),
  brtrue: branching(() => (activation) => !isZero(activation.pop())),
  brfalse: branching(() => (activation) => isZero(activation.pop())),
};
