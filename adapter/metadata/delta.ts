// A delta's tables have only the rows that an edit adds or changes. Its EncMap table lists their tokens, in order.
import { Streams } from './streams';
import { readTables, type Tables } from './tables';
import { rowOf, Table, tableOf, tokenOf, type Token } from './tokens';

/** The tokens that a delta's rows of one table have in the whole module. */
export const tokensInDelta = ({ EncMap: rows }: Tables, table: number): Token[] =>
  rows
    .all()
    .map((row) => rows.number(row, 'token') as Token)
    .filter((token) => tableOf(token) === table);

/** Each method of a metadata delta, with the place of its body in the IL delta. That is 0 for one that has none. */
export function bodiesInDelta(metadata: Buffer): Map<Token, number> {
  const tables = readTables(new Streams(metadata));
  const rvaAt = (index: number): number => tables.MethodDef.number(tokenOf(Table.MethodDef, index + 1), 'rva');
  return new Map(tokensInDelta(tables, Table.MethodDef).map((token, index) => [token, rvaAt(index)]));
}

/** From a method's token to the one that stands for it inside a PDB delta. Nothing for a whole PDB. */
export function methodsInPdbDelta(streams: Streams, tables: Tables): Map<Token, Token> | undefined {
  if (!streams.isDelta) return undefined;
  const rows = tokensInDelta(tables, Table.MethodDebugInformation).map(rowOf);
  return new Map(rows.map((row, index) => [tokenOf(Table.MethodDef, row), tokenOf(Table.MethodDef, index + 1)]));
}
