import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Blocks } from '../../values/blocks';
import { createInterpreter } from '../../values/interpreter/interpreter';
import { Overlay } from '../../values/overlay';
import { type Position, Scope } from '../../values/scope';
import { type Variable, variablesOf } from '../../values/variables';

/** Makes the position of a frame, real or awaiting, once somebody looks at it. */
export type PositionSource = (overlay: Overlay) => Position;

export function framePosition(frame: Frame, extras: (overlay: Overlay) => Variable[] = () => []): PositionSource {
  return (overlay) => ({
    method: frame.method,
    offset: frame.offset,
    frame,
    variables: () => [...extras(overlay), ...variablesOf(overlay, frame)],
  });
}

/** Scopes that have the same `blocks` can use each other's values. */
export function createScope(target: Target, source: PositionSource, blocks?: Blocks): Scope {
  const overlay = new Overlay(target, blocks);
  const position = source(overlay);
  return new Scope(overlay, createInterpreter(overlay, position.frame), position);
}
