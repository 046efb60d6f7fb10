import { constantOf, type Constant } from './constants';
import { memberLists } from './member-lists';
import type { Tables } from './tables';
import type { Token } from './tokens';

export interface Parameter {
  /** A compiler may leave a parameter without a row, and so without a name. */
  token: Token | undefined;
  name: string | undefined;
  isOut: boolean;
  isIn: boolean;
  isOptional: boolean;
  constant: Constant | undefined;
}

export interface GenericParameter {
  name: string;
  variance: 'none' | 'out' | 'in';
}

const ParameterFlag = { in: 0x01, out: 0x02, optional: 0x10 } as const;
const varianceMask = 0x03;
const variances = ['none', 'out', 'in'] as const;

/** The row that has the attributes of the method's result. */
export function resultParameterOf(tables: Tables, method: Token): Token | undefined {
  return memberLists.parameters.of(tables, method).find((row) => tables.Param.number(row, 'sequence') === 0);
}

/** One for each of the `count` parameters in the method's signature. */
export function parametersOf(tables: Tables, method: Token, count: number): Parameter[] {
  const rows = memberLists.parameters.of(tables, method);
  const bySequence = new Map(rows.map((row) => [tables.Param.number(row, 'sequence'), row]));
  // Sequence 0 is the return value.
  return Array.from({ length: count }, (_, index) => parameterAt(tables, bySequence.get(index + 1)));
}

function parameterAt(tables: Tables, token: Token | undefined): Parameter {
  const flags = token ? tables.Param.number(token, 'flags') : 0;
  return {
    token,
    name: (token && tables.Param.string(token, 'name')) || undefined,
    isOut: (flags & ParameterFlag.out) !== 0,
    isIn: (flags & ParameterFlag.in) !== 0,
    isOptional: (flags & ParameterFlag.optional) !== 0,
    constant: token ? constantOf(tables, token) : undefined,
  };
}

export function genericParametersOf({ GenericParam: rows }: Tables, owner: Token): GenericParameter[] {
  return rows.referringTo('owner', owner).map((row) => ({
    name: rows.string(row, 'name'),
    variance: variances[rows.number(row, 'flags') & varianceMask] ?? 'none',
  }));
}
