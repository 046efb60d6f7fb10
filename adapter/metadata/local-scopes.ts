import { attempt } from '../errors/failure';
import { debugRecordOf, dynamicFlags, ilRange, tupleElementNames, type IlRange } from './debug-records';
import type { Import } from './imports';
import { decodeLocalConstant, type LocalConstant } from './local-constants';
import { lazy } from './memo';
import type { Tables } from './tables';
import type { Token } from './tokens';

export interface LocalVariable {
  name: string;
  slot: number;
  /** The compiler asks that a debugger not show it. */
  hidden: boolean;
  /** Those of every tuple within the variable's type, in one list. */
  tupleNames: readonly (string | undefined)[] | undefined;
  /** For each type within the variable's, outer before inner, whether it was written `dynamic`. */
  dynamicFlags?: readonly boolean[];
}

/** A list that is damaged is empty, so that a frame keeps its arguments and its other scopes. */
export interface LocalScope extends IlRange {
  readonly variables: readonly LocalVariable[];
  readonly constants: readonly LocalConstant[];
  /** All that are in force here, innermost first. */
  readonly imports: readonly Import[];
}

const hiddenFlag = 0x01;

export function readLocalScope(
  tables: Tables,
  token: Token,
  importsOf: (scope: Token) => readonly Import[],
): LocalScope {
  const { LocalScope: rows, LocalConstant: constantRows } = tables;
  const variables = lazy(() =>
    rows.list(token, 'variables', tables.LocalVariable).map((row) => readVariable(tables, row)),
  );
  const constants = lazy(() =>
    rows
      .list(token, 'constants', constantRows)
      .map((row) => decodeLocalConstant(constantRows.string(row, 'name'), constantRows.blob(row, 'signature'))),
  );
  return {
    ...ilRange(rows.number(token, 'start'), rows.number(token, 'length')),
    get variables() {
      return attempt(variables) ?? [];
    },
    get constants() {
      return attempt(constants) ?? [];
    },
    get imports() {
      return attempt(() => importsOf(rows.reference(token, 'imports'))) ?? [];
    },
  };
}

function readVariable(tables: Tables, token: Token): LocalVariable {
  const rows = tables.LocalVariable;
  return {
    name: rows.string(token, 'name'),
    slot: rows.number(token, 'slot'),
    hidden: (rows.number(token, 'flags') & hiddenFlag) !== 0,
    tupleNames: debugRecordOf(tables, token, tupleElementNames),
    dynamicFlags: debugRecordOf(tables, token, dynamicFlags),
  };
}
