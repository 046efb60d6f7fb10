// From a position in a source file to the statements that it means.
import { firstWhere } from '../../metadata/search';
import type { Token } from '../../metadata/tokens';
import { comparePoints, endOf, type Point, type Statement } from '../../target/sequence-points';

/** For each statement of a list, the last line that it or an earlier one reaches. */
const reaches = new WeakMap<Statement[], number[]>();

/** Those that can bear on a line: from the first that reaches a line of one that covers it, to the next line with code. */
function statementsNear(statements: Statement[], line: number): Statement[] {
  let last = 0;
  const reach = reaches.get(statements) ?? statements.map(({ point }) => (last = Math.max(last, point.endLine)));
  reaches.set(statements, reach);
  const lineOf = (index: number): number => statements[index]?.point.line ?? Infinity;
  const firstReaching = (wanted: number): number => firstWhere(reach.length, (index) => (reach[index] ?? 0) >= wanted);
  const nextLine = lineOf(firstWhere(statements.length, (index) => lineOf(index) >= line));
  const end = firstWhere(statements.length, (index) => lineOf(index) > nextLine);
  return statements.slice(firstReaching(Math.min(line, lineOf(firstReaching(line)))), end);
}

/** A lambda's lines are also covered by the statement around it; the one that starts latest is the innermost. */
function atColumn(statements: Statement[], position: Point): Statement | undefined {
  const covering = statements.findLast(
    ({ point }) => comparePoints(point, position) <= 0 && comparePoints(position, endOf(point)) < 0,
  );
  if (covering?.point.line === position.line) return covering;
  return statements.find(({ point }) => point.line === position.line && point.column >= position.column);
}

function atLine(statements: Statement[], line: number): Statement | undefined {
  const next = statements.find(({ point }) => point.line >= line);
  const covering = statements.findLast(({ point }) => point.line < line && point.endLine >= line);
  if (!covering || next?.point.line === line) return next;
  // Between two statements of a lambda's body, the line belongs to the lambda and not to the statement around it.
  const isInsideLambda = statements.some(
    ({ method, point }) => method === next?.method && point.line < line && comparePoints(point, covering.point) > 0,
  );
  return isInsideLambda ? next : covering;
}

/**
 * Members that share a line, as a property's accessors and its initialiser do. A lambda lies inside another statement.
 */
function membersOn(statements: Statement[], line: number): Statement[] {
  const around = statements.filter(({ point }) => point.line <= line && line <= point.endLine);
  const isNested = ({ point: inner }: Statement): boolean =>
    around.some(({ point }) => comparePoints(point, inner) < 0 && comparePoints(inner, endOf(point)) < 0);
  return around.filter((statement) => statement.point.line === line && !isNested(statement));
}

/**
 * The statement at a position or the next one after it, once for each method that it was compiled into. Without a
 * column, also the first of each other member on that line.
 */
export function statementsAt(all: Statement[], line: number, column?: number): Statement[] {
  const statements = statementsNear(all, line);
  const chosen =
    (column === undefined ? undefined : atColumn(statements, { line, column })) ?? atLine(statements, line);
  if (!chosen) return [];
  const byMethod = new Map<Token, Statement>();
  for (const statement of statements) {
    const { method, point } = statement;
    if (comparePoints(point, chosen.point) !== 0 || comparePoints(endOf(point), endOf(chosen.point)) !== 0) continue;
    // A statement that has a switch expression in it is listed again where it goes on after that.
    if (point.offset < (byMethod.get(method)?.point.offset ?? Infinity)) byMethod.set(method, statement);
  }
  for (const other of column === undefined ? membersOn(statements, chosen.point.line) : []) {
    if (!byMethod.has(other.method)) byMethod.set(other.method, other);
  }
  return [...byMethod.values()];
}
