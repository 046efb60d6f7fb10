import { Failure } from '../../errors/failure';
import { jumpInOldCode } from '../../errors/hot-reload';
import { jumpOutsideMethod } from '../../errors/run-control';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { Frame } from '../../target/frame';
import { statementsAt } from '../breakpoints/lines';
import { type LocatorParts, statementsOfFile } from '../breakpoints/locators';

/** The statement of the frame's own method that a position in its source means. */
export function jumpDestination(
  parts: LocatorParts,
  frame: Frame,
  file: string,
  line: number,
  column?: number,
): SequencePoint {
  if (frame.definition.version !== undefined) throw jumpInOldCode();
  const statements = statementsOfFile(parts, frame.module, file) ?? [];
  if (typeof statements === 'string') throw new Failure('user', statements);
  const own = statementsAt(statements, line, column).find(({ method }) => method === frame.definition.token);
  if (!own) throw jumpOutsideMethod();
  return own.point;
}
