// Where a call that runs an old body goes on in the new one. The runtime offers the change at each place of the old code
// where the evaluation stack is empty, and leaves the choice of the new place to the debugger. The compiler has told
// where the statement that the call is in has gone, and has checked the edit for that statement alone. So only its own
// code, its end, and the ends of the `try` statements around it are mapped.
import { decodeInstructions, type Instruction, variableOf } from '../../metadata/instructions';
import type { ExceptionHandler, MethodBody } from '../../metadata/method-body';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { IlOffset } from '../../metadata/tokens';
import type { LineMap } from '../../target/edits/line-map';
import { byStart, type Span } from '../../target/sequence-points';

export interface Code {
  body: MethodBody;
  points: readonly SequencePoint[];
}

/** From old offsets to new ones. */
export interface Continuations {
  /** For a call that has not moved since the edit. */
  standing: Map<IlOffset, IlOffset>;
  /** For one that comes there. The end of a statement leads to what is now after it, which may be new. */
  arriving: Map<IlOffset, IlOffset>;
}

/** The statement in the new code that stands for an old one, and what has become of the old one. */
export interface Counterpart {
  point: SequencePoint;
  fate: 'kept' | 'changed' | 'deleted';
}

const isSameSpan = (one: Span, other: Span): boolean =>
  byStart(one, other) === 0 && one.endLine === other.endLine && one.endColumn === other.endColumn;

/** Short and long forms count as one: an edit elsewhere in the method can widen a branch. */
const shapeOf = ({ name }: Instruction): string => name.replace(/\.s$/, '');

function codeFrom(
  { body, points }: Code,
  start: SequencePoint,
  isEnd: (point: SequencePoint) => boolean,
): Instruction[] {
  const end = points.find((point) => point.offset > start.offset && isEnd(point))?.offset ?? Infinity;
  return decodeInstructions(body.il).filter(({ offset }) => start.offset <= offset && offset < end);
}

const ownCode = (code: Code, statement: SequencePoint): Instruction[] => codeFrom(code, statement, () => true);

const haveSameShape = (one: Instruction[], other: Instruction[]): boolean =>
  one.length === other.length && one.every((each, index) => shapeOf(each) === shapeOf(other[index] ?? each));

/** `span` is the compiler's answer. Nothing where the call would go back over statements that it has run. */
export function counterpartOf(
  old: Code,
  statement: SequencePoint,
  fresh: Code,
  span: Span,
  lines: LineMap | undefined,
): Counterpart | undefined {
  const inFile = ({ points }: Code): SequencePoint[] =>
    points.filter(({ hidden, document }) => !hidden && document.path === statement.document.path);
  const [before, after] = [inFile(old), inFile(fresh)];
  // A statement is listed again where it goes on after a switch expression inside it.
  const turn = before.filter((point) => isSameSpan(point, statement)).indexOf(statement);
  const point = after.filter((each) => byStart(each, span) === 0)[turn];
  const hunk = lines?.hunkOf(statement.line);
  const isKept = point && haveSameShape(ownCode(old, statement), ownCode(fresh, point));
  if (!hunk?.isChanged) return point && { point, fate: isKept ? 'kept' : 'changed' };

  const end = hunk.to + hunk.newCount;
  if (!point || point.line < hunk.to) return undefined;
  return { point, fate: point.line >= end ? 'deleted' : isKept ? 'kept' : 'changed' };
}

/**
 * For a statement that has not begun and is the first of some lines that were rewritten: the first of the new lines'.
 * The compiler pairs statements by likeness, and would pass over those that are like none.
 */
export function firstInItsPlace(
  old: Code,
  statement: SequencePoint,
  fresh: Code,
  lines: LineMap | undefined,
): SequencePoint | undefined {
  const hunk = lines?.hunkOf(statement.line);
  if (!hunk?.isChanged) return undefined;
  const firstOf = ({ points }: Code, start: number, count: number): SequencePoint | undefined =>
    points
      .filter(
        ({ hidden, document, line }) =>
          !hidden && document.path === statement.document.path && start <= line && line < start + count,
      )
      .sort(byStart)[0];
  const first = firstOf(old, hunk.from, hunk.count) === statement ? firstOf(fresh, hunk.to, hunk.newCount) : undefined;
  // Hidden code just before it may make a closure that it needs.
  const isPrepared = ({ points }: Code, point: SequencePoint): boolean =>
    points[points.indexOf(point) - 1]?.hidden ?? false;
  return first && (!isPrepared(fresh, first) || isPrepared(old, statement)) ? first : undefined;
}

/** Whether running the old statement leaves all as the code after the new one expects. */
function areInterchangeable(old: Instruction[], fresh: Instruction[]): boolean {
  const effectsOf = (code: Instruction[]): string =>
    code
      .flatMap((each) => {
        if (/^(stloc|ldloca|starg)/.test(each.name)) return `${each.name.slice(0, 5)} ${variableOf(each)}`;
        return /^(stfld|b(r|eq|ne|[gl][et])|leave|switch|ret|throw)/.test(each.name) ? shapeOf(each) : [];
      })
      .join();
  return effectsOf(old) === effectsOf(fresh);
}

/** The offset after each `try` statement that the offset is in, from the innermost outwards. */
function endsOfTries({ handlers }: MethodBody, offset: IlOffset): { kinds: string; end: IlOffset }[] {
  const isIn = (each: ExceptionHandler): boolean =>
    (each.tryStart <= offset && offset < each.tryEnd) ||
    ((each.filterStart ?? each.handlerStart) <= offset && offset < each.handlerEnd);
  const clausesOf = ({ tryStart, tryEnd }: ExceptionHandler): ExceptionHandler[] =>
    handlers.filter((each) => each.tryStart === tryStart && each.tryEnd === tryEnd);
  return handlers
    .filter((each) => clausesOf(each).at(-1) === each && clausesOf(each).some(isIn))
    .map(({ kind, handlerEnd }) => ({ kinds: kind === 'finally' ? kind : 'catch', end: handlerEnd }));
}

export function addContinuations(
  { standing, arriving }: Continuations,
  old: Code,
  statement: SequencePoint,
  fresh: Code,
  { point, fate }: Counterpart,
): void {
  const add = (from: IlOffset, to: IlOffset): void => {
    standing.set(from, to);
    if (!arriving.has(from)) arriving.set(from, to);
  };
  add(statement.offset, point.offset);
  const [before, after] = [ownCode(old, statement), ownCode(fresh, point)];
  if (fate === 'kept') {
    // The hidden code that follows is the statement's too, as the rest of an await or of a condition is.
    const rest = codeFrom(fresh, point, ({ hidden }) => !hidden);
    for (const [index, instruction] of codeFrom(old, statement, ({ hidden }) => !hidden).entries()) {
      const other = rest[index];
      if (!other || shapeOf(other) !== shapeOf(instruction)) break;
      add(instruction.offset, other.offset);
    }
  }
  const [last, newLast] = [before.at(-1), after.at(-1)];
  const fallsThrough = last && !/^(br|br\.s|leave|leave\.s|ret|throw|rethrow|endf\w+)$/.test(last.name);
  if (fallsThrough && fate === 'deleted') arriving.set(last.next, point.offset);
  else if (fallsThrough && newLast && areInterchangeable(before, after)) arriving.set(last.next, newLast.next);

  const [tries, newTries] = [endsOfTries(old.body, statement.offset), endsOfTries(fresh.body, point.offset)];
  if (tries.map(({ kinds }) => kinds).join() !== newTries.map(({ kinds }) => kinds).join()) return;
  for (const [index, { end }] of tries.entries()) arriving.set(end, newTries[index]?.end ?? end);
}
