import type { MethodDef } from '../../metadata/definitions';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import { sequencePoints, statementAt } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import type { HotReloadParts } from './parts';
import type { ActiveStatement } from './protocol';
import type { Remapper } from './remapper';

/** A call in a module that can be edited, and the statement of its method's latest version that it is in. */
export interface ActiveCall {
  frame: Frame;
  method: MethodDef;
  statement: SequencePoint;
  progress: ActiveStatement['progress'];
  /** Whether none of the statement has run. */
  isAtStart: boolean;
}

export function framesIn({ target }: HotReloadParts, modules: ReadonlySet<Module>): Frame[] {
  return [...target.threads.values()].flatMap((thread) =>
    [...thread.frames()].filter(({ module }) => modules.has(module)),
  );
}

/** One for each statement, however many calls are in it. A call that cannot leave its old code is none of them. */
export function activeCalls(parts: HotReloadParts, frames: Frame[], remapper: Remapper): ActiveCall[] {
  const { target, control } = parts;
  // Only where the user has led the thread is it plain to them which statements they must leave alone.
  const isWatched = (thread: Thread | undefined): boolean => !!thread && !!control.currentStop?.isPlaced(thread);
  const calls = new Map<string, ActiveCall>();
  for (const frame of frames) {
    const { module, definition, depth, mapping } = frame;
    const start = frame.statement && remapper.continuation(frame, frame.statement.offset, true);
    const statement = start === undefined ? undefined : statementAt(sequencePoints(module, definition.latest), start);
    if (!statement) continue;
    const isAtStart = depth === 0 && mapping === 'exact' && frame.offset === frame.statement?.offset;
    const progress =
      isAtStart || !isWatched(target.threads.get(frame.threadId)) ? 'notBegun' : depth === 0 ? 'begun' : 'calling';
    const key = [module.id, definition.token, statement.offset, progress, isAtStart].join();
    if (!calls.has(key)) calls.set(key, { frame, method: definition.latest, statement, progress, isAtStart });
  }
  return [...calls.values()];
}

export function asActiveStatement({ frame, method, statement, progress }: ActiveCall): ActiveStatement {
  const { document, line, column, endLine, endColumn } = statement;
  const span = { line, column, endLine, endColumn };
  return { mvid: frame.module.metadata.mvid, method: method.token, path: document.path, span, progress };
}
