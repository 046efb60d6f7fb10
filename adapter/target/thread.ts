import { disposeAll } from '../cordebug/com';
import type { CorFrame } from '../cordebug/frame';
import type { CorStackWalk, CorThread } from '../cordebug/thread';
import { attempt } from '../errors/failure';
import { frameGone } from '../errors/values';
import { Frame, type FrameWorld, identify, type StackEntry } from './frame';

export class Thread implements Disposable {
  readonly id: number;
  private walk: CorStackWalk | undefined;
  private natives: CorFrame[] = [];
  private entries = new Map<number, StackEntry>();

  constructor(
    private readonly world: FrameWorld,
    readonly native: CorThread,
    /** Told when the thread starts to hold something that the next resume makes void. */
    private readonly onWalk: (thread: Thread) => void,
  ) {
    this.id = native.id;
  }

  /** The innermost frame, unless that is emitted code or the thread has none. */
  get top(): Frame | undefined {
    const entry = this.frame(0);
    return entry?.kind === 'managed' ? entry : undefined;
  }

  /** The stack is walked only as far as it is asked for. */
  frame(depth: number): StackEntry | undefined {
    const known = this.entries.get(depth);
    const native = known ? undefined : this.nativeAt(depth);
    if (!native) return known;
    const found = identify(this.world.modules, native);
    const entry =
      found.kind === 'emitted'
        ? found
        : new Frame(this.world, this.id, depth, found.module, found.definition, () => this.requireNative(depth));
    this.entries.set(depth, entry);
    return entry;
  }

  /** From the innermost outwards. */
  *stack(from = 0): Generator<StackEntry, void> {
    for (let depth = from, entry; (entry = this.frame(depth)); depth++) yield entry;
  }

  /** The same without emitted code. */
  *frames(from = 0): Generator<Frame, void> {
    for (const entry of this.stack(from)) if (entry.kind === 'managed') yield entry;
  }

  forgetStack(): void {
    disposeAll(this.natives);
    this.walk?.[Symbol.dispose]();
    this.walk = undefined;
    this.natives = [];
    this.entries = new Map();
  }

  [Symbol.dispose](): void {
    this.forgetStack();
    this.native[Symbol.dispose]();
  }

  private requireNative(depth: number): CorFrame {
    const native = this.nativeAt(depth);
    if (!native) throw frameGone();
    return native;
  }

  private nativeAt(depth: number): CorFrame | undefined {
    if (!this.walk) {
      // A thread that is just starting or ending has no stack to walk.
      this.walk = attempt(() => this.native.walk());
      this.onWalk(this);
    }
    while (this.natives.length <= depth) {
      const next = this.walk?.next();
      if (!next) return undefined;
      this.natives.push(next);
    }
    return this.natives[depth];
  }
}
