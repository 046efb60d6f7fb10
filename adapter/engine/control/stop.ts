import { disposeAll } from '../../cordebug/com';
import { frameWithoutVariables, noManagedFrame, staleFrame } from '../../errors/run-control';
import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { Blocks } from '../../values/blocks';
import type { Overlay } from '../../values/overlay';
import type { Scope } from '../../values/scope';
import type { Variable } from '../../values/variables';
import type { StopReason } from '../messages/events';
import { createScope, framePosition, type PositionSource } from './scopes';

/** A frame as the client knows it. A label between frames has neither a `frame` nor a `position`. */
interface FrameEntry {
  frame?: Frame;
  position?: PositionSource;
  scope?: Scope;
}

export const isOwnCode = ({ module, statement }: Frame): boolean =>
  !module.isOptimized && module.pdb !== undefined && statement !== undefined;

// No id is given twice, so one from an earlier stop is refused rather than mistaken.
let lastId = 0;

/** The program at rest, as the user sees it. It owns all that is made meanwhile, and frees that on resume. */
export class Stop implements Disposable {
  /** How often a thread has been let run during it. */
  threadMoves = 0;
  private readonly frames = new Map<number, FrameEntry>();
  private readonly frameIds = new Map<string, number>();
  private readonly resources: Disposable[] = [];
  private blocks: Blocks | undefined;

  constructor(
    readonly target: Target,
    readonly thread: Thread,
    public reason: StopReason,
    private readonly pseudoVariables: (frame: Frame, overlay: Overlay) => Variable[] = () => [],
  ) {}

  get threadId(): number {
    return this.thread.id;
  }

  /** Whether the user chose where the thread stands. Any other may be deep in a library that happens to have symbols. */
  isPlaced(thread: Thread): boolean {
    return thread === this.thread && this.reason.kind !== 'pause' && this.reason.kind !== 'exception';
  }

  /** The id of a frame that is on a stack. */
  idOf(frame: Frame): number {
    const key = `${frame.threadId}:${frame.depth}`;
    const id = this.frameIds.get(key) ?? this.add(this.entryOf(frame));
    this.frameIds.set(key, id);
    return id;
  }

  /** An id for a frame that is on no stack, or for a label. */
  register(position?: PositionSource): number {
    return this.add({ position });
  }

  /** Nothing for a frame that is on no stack. */
  frame(id: number): Frame | undefined {
    return this.entry(id).frame;
  }

  /** Whether the frame has variables, as a label has not. */
  hasScope(frameId: number): boolean {
    return this.entry(frameId).position !== undefined;
  }

  /** By default, of the stopped thread's innermost frame that has the user's source, or else of its innermost. */
  scope(frameId = this.defaultFrameId()): Scope {
    const entry = this.entry(frameId);
    if (!entry.position) throw frameWithoutVariables();
    this.blocks ??= new Blocks(this.target.memory);
    return (entry.scope ??= createScope(this.target, entry.position, this.blocks));
  }

  /** To be called when the thread has been let run, so that its new frames get new ids. */
  forgetFramesOf(thread: Thread): void {
    this.threadMoves++;
    for (const key of this.frameIds.keys()) if (key.startsWith(`${thread.id}:`)) this.frameIds.delete(key);
  }

  /** To be called after an edit. Each frame keeps its id, in whichever code it now runs. */
  renewFrames(): void {
    this.threadMoves++;
    for (const id of this.frameIds.values()) {
      const { threadId = 0, depth = 0 } = this.frames.get(id)?.frame ?? {};
      const frame = this.target.threads.get(threadId)?.frame(depth);
      if (frame?.kind === 'managed') this.frames.set(id, this.entryOf(frame));
    }
  }

  /** Has variables listed anew, as symbols that have just come give them names. */
  forgetScopes(): void {
    for (const entry of this.frames.values()) entry.scope = undefined;
  }

  own<T extends Disposable>(resource: T): T {
    this.resources.push(resource);
    return resource;
  }

  [Symbol.dispose](): void {
    disposeAll(this.resources.splice(0));
  }

  private defaultFrameId(): number {
    const { top } = this.thread;
    if (top?.statement && this.isPlaced(this.thread)) return this.idOf(top);
    const frames = [...this.thread.frames()];
    const frame = frames.find(isOwnCode) ?? frames.find(({ statement }) => statement) ?? frames[0];
    if (!frame) throw noManagedFrame(this.threadId);
    return this.idOf(frame);
  }

  private entryOf(frame: Frame): FrameEntry {
    return { frame, position: framePosition(frame, (overlay) => this.pseudoVariables(frame, overlay)) };
  }

  private add(entry: FrameEntry): number {
    this.frames.set(++lastId, entry);
    return lastId;
  }

  private entry(id: number): FrameEntry {
    const entry = this.frames.get(id);
    if (!entry) throw staleFrame(id);
    return entry;
  }
}
