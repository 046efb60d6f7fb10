// To list a frame's variables and bind an expression costs as much as the breakpoint hit itself, and gives the same at
// each hit. So both are kept, for one thread at one instruction. What could change them has its own guard:
// - an edit or an unloaded module, after which `HitFrames` gives other frames, as it does for other type arguments;
// - a loaded module or new symbols, which can give a name another meaning: see `holdsFor`;
// - a value, as where a member is found in an object's runtime type: such a binding is not kept.
import { attempt, Failure } from '../../errors/failure';
import { Unfinished } from '../../errors/interpreter';
import { bindExpression, type Typed } from '../../expressions/evaluator';
import type { PortablePdb } from '../../metadata/portable-pdb';
import { isFastPathOn } from '../../platform/fast-paths';
import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { lastingVariablesOf } from '../../values/variables';
import { createScope, framePosition } from '../control/scopes';
import { effectFree } from './computing';

/** The strings and objects that evaluations make last as long as their scope. */
const mostBlocks = 64;

export class KeptBindings {
  private static readonly byFrame = new WeakMap<Frame, KeptBindings>();
  private readonly bound = new WeakMap<Typed, (() => Value) | undefined>();
  private readonly moduleRevision: number;
  private readonly pdb: PortablePdb | undefined;

  private constructor(
    readonly scope: Scope,
    frame: Frame,
  ) {
    this.moduleRevision = scope.target.modules.revision;
    this.pdb = frame.module.pdb;
  }

  /** For the frame in which the thread has just hit a breakpoint. */
  static at(target: Target, thread: Thread, hit: Frame): KeptBindings | undefined {
    const frame = isFastPathOn('bindings') && hit.module.pdb ? target.hitFrames.recurring(thread, hit) : undefined;
    if (!frame) return undefined;
    const known = this.byFrame.get(frame);
    if (known?.holdsFor(frame)) return known;
    const scope = attempt(() => lastingScope(target, frame));
    const kept = scope && new KeptBindings(scope, frame);
    if (kept) this.byFrame.set(frame, kept);
    return kept;
  }

  /** Nothing wherever `evaluate` has more to say than a value: it may run code, or word the failure. */
  valueOf(typed: Typed): Value | undefined {
    const { syntax } = typed;
    if (syntax instanceof Failure) return undefined;
    if (!this.bound.has(typed))
      this.bound.set(
        typed,
        attempt(() => bindExpression(syntax, effectFree(this.scope))),
      );
    try {
      const value = this.bound.get(typed)?.();
      value?.place.read(0);
      return value;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // The interpreter would do its part twice at each hit.
      if (error instanceof Unfinished) this.bound.set(typed, undefined);
      return undefined;
    }
  }

  private holdsFor({ module }: Frame): boolean {
    const { target, overlay } = this.scope;
    return (
      this.moduleRevision === target.modules.revision && this.pdb === module.pdb && overlay.blocks.count <= mostBlocks
    );
  }
}

function lastingScope(target: Target, frame: Frame): Scope | undefined {
  const { overlay, invoker, position } = createScope(target, framePosition(frame));
  const variables = lastingVariablesOf(overlay, frame);
  return variables && new Scope(overlay, invoker, { ...position, variables: () => variables });
}
