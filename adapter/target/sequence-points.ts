import { attempt } from '../errors/failure';
import type { MethodDef } from '../metadata/definitions';
import type { Document, SequencePoint } from '../metadata/portable-pdb';
import { firstWhere } from '../metadata/search';
import type { IlOffset, Token } from '../metadata/tokens';
import type { Module } from './module';

/** In order of offset. A PDB that is broken here costs this method's lines and nothing else. */
export function sequencePoints(module: Module, method: MethodDef): readonly SequencePoint[] {
  return attempt(() => module.debugInfoOf(method).sequencePoints(method.token)) ?? [];
}

/** Of the first point that starts behind this offset. */
export const indexAfter = (points: readonly SequencePoint[], offset: IlOffset): number =>
  firstWhere(points.length, (index) => (points[index]?.offset ?? 0) > offset);

/** The point whose code this offset is in, which may be hidden. */
export function pointCovering(points: readonly SequencePoint[], offset: IlOffset): SequencePoint | undefined {
  return points[indexAfter(points, offset) - 1];
}

/** The statement to show for this offset. Hidden code belongs to the statement before it. */
export function statementAt(points: readonly SequencePoint[], offset: IlOffset): SequencePoint | undefined {
  let index = indexAfter(points, offset) - 1;
  while (points[index]?.hidden) index--;
  return points[index] ?? points.find((point) => !point.hidden);
}

/** A range of source text. */
export type Span = Pick<SequencePoint, 'line' | 'column' | 'endLine' | 'endColumn'>;

export const byStart = (left: Span, right: Span): number => left.line - right.line || left.column - right.column;
const byEnd = (left: Span, right: Span): number => left.endLine - right.endLine || left.endColumn - right.endColumn;

/** `outer` must start earlier. */
export function covers(outer: Span | undefined, inner: Span): boolean {
  return outer !== undefined && byStart(outer, inner) < 0 && byEnd(outer, inner) >= 0;
}

export function extentOf(points: readonly Span[]): Span | undefined {
  const [first, last] = [points.toSorted(byStart).at(0), points.toSorted(byEnd).at(-1)];
  return first && last && { ...first, endLine: last.endLine, endColumn: last.endColumn };
}

export interface Point {
  /** From 1. */
  line: number;
  column: number;
}

export const comparePoints = (one: Point, other: Point): number => one.line - other.line || one.column - other.column;

export const endOf = ({ endLine, endColumn }: SequencePoint): Point => ({ line: endLine, column: endColumn });

export interface Statement {
  method: Token;
  point: SequencePoint;
}

/** In the order of the source. Of those that start together, the shorter comes last. */
export function statementsIn(module: Module, document: Document, only?: MethodDef): Statement[] {
  const tokens = only ? [] : (attempt(() => module.debugInfo.methodsIn(document)) ?? []);
  return (only ? [only] : tokens.flatMap((token) => attempt(() => module.metadata.method(token)) ?? []))
    .flatMap((method) => sequencePoints(module, method).map((point) => ({ method: method.token, point })))
    .filter(({ point }) => !point.hidden && point.document === document)
    .sort((one, other) => byStart(one.point, other.point) || byEnd(other.point, one.point));
}
