/** Overload resolution, for methods, indexers and operators alike. */
import type { Type } from '../../target/types/type';
import { isIntegerKind, isSigned } from '../primitives/primitive';
import { implicitConversion } from './conversions';
import { anyOf, type Operand, type Site } from './operand';
import { numericKind, underlying } from './simple-values';

export interface Overload {
  /** The type that each argument must have, in the order of the arguments. */
  readonly parameters: readonly Type[];
  /** Between two overloads that take the same types, the lower wins. */
  readonly penalty?: number;
}

export interface Match<T extends Overload> {
  overload: T;
  /** Converted to the parameters' types. */
  args: Operand[];
}

export function applicable<T extends Overload>(
  site: Site,
  overloads: readonly T[],
  args: readonly Operand[],
): Match<T>[] {
  return overloads.flatMap((overload) => {
    const converted: Operand[] = [];
    for (const [index, arg] of args.entries()) {
      const parameter = overload.parameters[index];
      const operand = parameter && implicitConversion(site, arg, parameter);
      if (!operand) return [];
      converted.push(operand);
    }
    return [{ overload, args: converted }];
  });
}

/** The match that is better than each of the others, if there is one. */
export function best<T extends Overload>(
  site: Site,
  matches: Match<T>[],
  args: readonly Operand[],
): Match<T> | undefined {
  return matches.find((match) =>
    matches.every((other) => other === match || isBetter(site, match.overload, other.overload, args)),
  );
}

function isBetter(site: Site, first: Overload, second: Overload, args: readonly Operand[]): boolean {
  const differences = args.flatMap((arg, index) => {
    const [mine, theirs] = [first.parameters[index], second.parameters[index]];
    return mine && theirs && mine !== theirs ? [{ arg, mine, theirs }] : [];
  });
  if (differences.length === 0) return (first.penalty ?? 0) < (second.penalty ?? 0);
  return (
    differences.some(({ arg, mine, theirs }) => suitsBetter(site, arg, mine, theirs)) &&
    !differences.some(({ arg, mine, theirs }) => suitsBetter(site, arg, theirs, mine))
  );
}

function suitsBetter(site: Site, arg: Operand, first: Type, second: Type): boolean {
  if (!arg.untyped && (arg.type === first || arg.type === second)) return arg.type === first;
  const widens = implicitConversion(site, anyOf(first), second) !== undefined;
  const narrows = implicitConversion(site, anyOf(second), first) !== undefined;
  if (widens || narrows) return !narrows;
  const [mine, theirs] = [numericKind(underlying(first)), numericKind(underlying(second))];
  return isIntegerKind(mine) && isIntegerKind(theirs) && isSigned(mine) && !isSigned(theirs);
}
