import { disposeAll } from '../cordebug/com';
import type { CorFrame } from '../cordebug/frame';
import type { CorStackWalk, CorThread } from '../cordebug/thread';
import { attempt } from '../errors/failure';
import { frameGone } from '../errors/values';
import type { MethodDef } from '../metadata/definitions';
import type { IlOffset } from '../metadata/tokens';
import { Frame, type FrameWorld, identify, type StackEntry } from './frame';
import type { Address } from './memory';
import type { Module } from './module';

type Callee = ReturnType<typeof identify>;

/** From .NET 11 on, stack walks include the runtime's own managed code that starts `Main` and dispatches exceptions. */
function isRuntimesOwn({ modules }: FrameWorld, callee: Callee): boolean {
  if (callee.kind !== 'managed' || callee.module !== modules.core) return false;
  const { name, owner } = callee.definition;
  return (
    owner.fullName === 'System.Runtime.EH' || (owner.fullName === 'System.Environment' && name === 'CallEntryPoint')
  );
}

export class Thread implements Disposable {
  readonly id: number;
  private walk: CorStackWalk | undefined;
  private natives: CorFrame[] = [];
  private callees: Callee[] = [];
  private entries = new Map<number, StackEntry>();
  /** How often it has run during a stop, as for a func-eval. */
  private moves = 0;
  /** Frames deeper than this belong to a func-eval that could not be aborted. */
  private innermost: Address | undefined;
  private behind: { method: MethodDef; offset: IlOffset } | undefined;

  constructor(
    private readonly world: FrameWorld,
    readonly native: CorThread,
    /** Called when the thread starts a stack walk, which must be released before the program resumes. */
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
    const found = known ? undefined : this.nativeAt(depth) && this.callees[depth];
    if (!found) return known;
    const { moves } = this;
    const entry =
      found.kind === 'emitted'
        ? found
        : new Frame(this.world, this.id, depth, found.module, found.definition, () => this.requireNative(depth, moves));
    if (depth === 0 && entry.kind === 'managed' && entry.definition === this.behind?.method)
      entry.showAt(this.behind.offset);
    this.entries.set(depth, entry);
    return entry;
  }

  /** All that the runtime lists, from the innermost outwards, without emitted code. */
  *frames(from = 0): Generator<Frame, void> {
    for (let depth = from, entry; (entry = this.frame(depth)); depth++) if (entry.kind === 'managed') yield entry;
  }

  /** The innermost that fits. */
  findFrame(fits: (frame: Frame) => boolean): Frame | undefined {
    for (const frame of this.frames()) if (fits(frame)) return frame;
    return undefined;
  }

  /** Whether there is such a method from the innermost frame to the one at this depth. */
  hasMethodWithin(depth: number, fits: (module: Module, method: MethodDef) => boolean): boolean {
    const last = this.findFrame((frame) => frame.depth > depth || fits(frame.module, frame.definition));
    return last !== undefined && last.depth <= depth;
  }

  /**
   * One entry for each call in progress. While a catch or finally block runs, the runtime also lists the frames that
   * the exception has left, and the block's own method once more.
   */
  *calls(from = 0): Generator<StackEntry, void> {
    for (let depth = from, entry; (entry = this.frame(depth)); depth = this.depthOfCaller(depth)) yield entry;
  }

  /** The callers of a frame's method, the nearest first, without emitted code. */
  *callersOf({ depth }: Frame): Generator<Frame, void> {
    for (const entry of this.calls(this.depthOfCaller(depth))) if (entry.kind === 'managed') yield entry;
  }

  /**
   * The stack address of the caller's frame. It identifies a call, being the same for a method's frame and its
   * funclets.
   */
  addressOfCaller(frame: Frame): Address | undefined {
    return this.callersOf(frame).next().value?.stackAddress;
  }

  /** To be called when it has run during a stop, which invalidates its frames. */
  moved(): void {
    this.moves++;
  }

  /** Hides the frames that are deeper than the one at this address. Without an address, shows all again. */
  hideFramesWithin(stackAddress: Address | undefined): void {
    this.innermost = stackAddress;
  }

  /** Shows its innermost frame in a statement that it has just run, until the result is disposed of. */
  showBehind(method: MethodDef, offset: IlOffset): Disposable {
    const show = (behind: typeof this.behind): void => {
      this.behind = behind;
      this.entries.delete(0);
    };
    show({ method, offset });
    return { [Symbol.dispose]: () => show(undefined) };
  }

  forgetStack(): void {
    disposeAll(this.natives);
    this.walk?.[Symbol.dispose]();
    this.walk = undefined;
    this.natives = [];
    this.callees = [];
    this.entries = new Map();
  }

  [Symbol.dispose](): void {
    this.forgetStack();
    this.native[Symbol.dispose]();
  }

  private depthOfCaller(depth: number): number {
    const block = this.nativeAt(depth);
    if (!block?.isChild) return depth + 1;
    for (let outer = depth + 1, native; (native = this.nativeAt(outer)); outer++) {
      if (block.isChildOf(native)) return this.depthOfCaller(outer);
    }
    return depth + 1;
  }

  private requireNative(depth: number, moves: number): CorFrame {
    const native = moves === this.moves ? this.nativeAt(depth) : undefined;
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
      const isHidden = this.innermost !== undefined && next.stackAddress < this.innermost;
      const callee = isHidden ? undefined : identify(this.world.modules, next);
      if (!callee || isRuntimesOwn(this.world, callee)) next[Symbol.dispose]();
      else {
        this.natives.push(next);
        this.callees.push(callee);
      }
    }
    return this.natives[depth];
  }
}
