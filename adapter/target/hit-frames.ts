// A stack walk costs several times as much as the breakpoint hit itself. Code that is not optimized keeps each variable
// at a fixed distance from the frame pointer. So the distances found at the first hit of an address are cached, and
// later hits need only the thread's registers.
import type { CorProcess } from '../cordebug/process';
import { attempt } from '../errors/failure';
import { frameGone } from '../errors/values';
import { isFastPathOn } from '../platform/fast-paths';
import { Frame, type FrameWorld } from './frame';
import { isGeneric, type Slot } from './frame-slots';
import { type Address, type Location, offsetAddress } from './memory';
import type { Thread } from './thread';
import type { Method, Type } from './types/type';

interface Site extends Pick<Frame, 'module' | 'definition' | 'offset' | 'mapping'> {
  /** From the frame pointer, of the variables that have been asked for so far. */
  distances: Record<Slot['kind'], (number | undefined)[]>;
  /** See `recurring`. */
  frames: WeakMap<Thread, HitFrame>;
}

const largestFrame = 2 ** 20;

class HitFrame extends Frame {
  constructor(
    world: FrameWorld,
    thread: Thread,
    readonly site: Site,
    public framePointer: Address,
  ) {
    const native: Frame['native'] = () => {
      if (!thread.top) throw frameGone();
      return thread.top.native();
    };
    super(world, thread.id, 0, site.module, site.definition, native, site);
  }

  override locate(slot: Slot, type: Type): Location {
    const distances = this.site.distances[slot.kind];
    const known = distances[slot.index];
    if (known !== undefined) return { address: offsetAddress(this.framePointer, known) };
    const location = super.locate(slot, type);
    const distance = 'address' in location ? location.address - this.framePointer : Infinity;
    if (Math.abs(distance) < largestFrame) distances[slot.index] = distance;
    return location;
  }
}

const isSameMethod = (one: Method, other: Method): boolean =>
  one.owner === other.owner && one.methodArgs.every((type, index) => type === other.methodArgs[index]);

export class HitFrames {
  /** By the address of the instruction. */
  private readonly sites = new Map<Address, Site>();

  constructor(
    private readonly world: FrameWorld,
    private readonly process: CorProcess,
  ) {}

  /** The innermost frame of a thread that has just hit a breakpoint. */
  of(thread: Thread): Frame | undefined {
    const isFast = isFastPathOn('homes') && this.process.profile.assumes('jitConventions');
    const registers = isFast ? attempt(() => this.process.registersOf(thread.id)) : undefined;
    const site = registers && (this.sites.get(registers.instruction) ?? this.learn(registers.instruction, thread));
    return site ? new HitFrame(this.world, thread, site, registers.framePointer) : thread.top;
  }

  /**
   * For a frame that `of` has just given: one object for all this thread's hits of the instruction, which stands for the
   * latest. Places that were found through it are then those of that hit, as the program has run in between.
   */
  recurring(thread: Thread, frame: Frame): Frame | undefined {
    if (!(frame instanceof HitFrame)) return undefined;
    const { frames } = frame.site;
    const earlier = frames.get(thread);
    // One compiled body serves all instantiations over classes.
    const method = isGeneric(frame.definition) ? frame.method : undefined;
    const fits = earlier && (!method || isSameMethod(earlier.method, method));
    if (fits) earlier.framePointer = frame.framePointer;
    else frames.set(thread, frame);
    return fits ? earlier : frame;
  }

  /** To be called when a module unloads, as other code may come to lie where its was. */
  forget(): void {
    this.sites.clear();
  }

  private learn(instruction: Address, { top }: Thread): Site | undefined {
    if (!top?.hasFixedHomes || top.mapping !== 'exact') return undefined;
    const { module, definition, offset, mapping } = top;
    const site = { module, definition, offset, mapping, distances: { argument: [], local: [] }, frames: new WeakMap() };
    this.sites.set(instruction, site);
    return site;
  }
}
