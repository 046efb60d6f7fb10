import type { SequencePoint } from '../../metadata/portable-pdb';
import type { IlOffset, Token } from '../../metadata/tokens';
import { bodyOf } from '../../target/generated-names';
import type { Module } from '../../target/module';
import { sequencePoints } from '../../target/sequence-points';
import type { Site } from '../control/bound-breakpoints';

export interface Binding {
  site: Site;
  /** Nothing in a module without symbols. */
  point: SequencePoint | undefined;
}

/** The first statement of a method. That of an async method or an iterator is in its state machine. */
export function entryOf(module: Module, method: Token): Binding {
  const body = bodyOf(module, method);
  const point = sequencePoints(module, body).find(({ hidden }) => !hidden);
  // Without symbols the state machine will not do: it is entered again after each await.
  return {
    site: point ? { module, method: body.token, offset: point.offset } : { module, method, offset: 0 as IlOffset },
    point,
  };
}
