// The runtime does not tell a result that is a struct or a `ref`. Code that is not optimized has one way with those: it
// stores the registers of the result into its frame straight after the call, or has passed a buffer there. The stores
// show which registers hold what, so structs need no classification here.
import type { CorCode } from '../../cordebug/code';
import { platform } from '../../platform';
import { type FrameStore, isSameRegister, type MachineInstruction, type Registers } from '../../platform/processor';
import type { CallSite } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import { instructionsOf } from '../../target/instructions';
import { type Address, addressIn, type Location, offsetAddress, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import { resolveMethod } from '../../target/types/members';

const { processor, callingConvention } = platform;
const intrinsic = 'System.Runtime.CompilerServices.IntrinsicAttribute';

/** The stores with which the code takes up a result of this size: none for a buffer, and nothing if they do not fit. */
function storesOf(after: MachineInstruction[], size: number): FrameStore[] | undefined {
  const stores: FrameStore[] = [];
  let stored = 0;
  for (const { store } of after) {
    if (stored >= size || !store) break;
    if (!callingConvention.resultRegisters.some((each) => isSameRegister(each, store.register))) break;
    if (store.distance !== (stores[0] ?? store).distance + stored) return undefined;
    stores.push(store);
    stored += store.size;
  }
  return stores.length === 0 || stored >= size ? stores : undefined;
}

function isIntrinsic({ types }: Target, frame: Frame, call: CallSite): boolean {
  const { module, definition } = resolveMethod(types, call.token, frame.method);
  return [definition, definition.owner].some(({ token }) => module.metadata.attribute(token, intrinsic));
}

/** Where one call of a compiled body leaves its result. */
export class StructResult {
  private constructor(
    private readonly target: Target,
    /** In the compiled body. */
    readonly returnOffset: number,
    private readonly stores: FrameStore[],
    private readonly buffer: MachineInstruction['resultBuffer'],
  ) {}

  /** Nothing where the call cannot be told from those of the runtime's helpers, or the JIT has made none. */
  static find(target: Target, frame: Frame, code: CorCode, call: CallSite, size: number): StructResult | undefined {
    const stretches = code.stretches().sort((left, right) => left.start - right.start);
    const from = Math.max(...stretches.map(({ il }) => il).filter((il) => il <= call.offset));
    const first = stretches.findIndex(({ il }) => il === from);
    const last = stretches.findLastIndex(({ il }) => il === from);
    const [start, end] = [stretches[first]?.start, stretches[last]?.end];
    if (start === undefined || end === undefined || end <= start) return undefined;
    if (stretches.slice(first, last).some(({ il }) => il !== from)) return undefined;
    const bytes = target.process.codeAt(offsetAddress(code.address, start), end - start);
    const instructions = processor.decode(bytes) ?? [];

    // The JIT starts a new stretch after each call, except where another branch joins in.
    const until = Math.min(...stretches.map(({ il }) => il).filter((il) => il > from));
    const written = instructionsOf(frame.module, frame.definition).filter(
      ({ name, offset }) => from <= offset && offset < until && /^(call|newobj)/.test(name),
    );
    const endsStretch = written.at(-1)?.offset === call.offset && written.at(-1)?.next === until;
    const made = instructions.filter(({ isCall }) => isCall);
    if (!endsStretch && made.length !== written.length) return undefined;
    const found = made.at(endsStretch ? -1 : written.findIndex(({ offset }) => offset === call.offset));
    if (!found) return undefined;
    const after = (instruction: MachineInstruction): MachineInstruction[] =>
      instructions.slice(instructions.indexOf(instruction) + 1);
    const stores = storesOf(after(found), size);
    if (!stores || (stores.length === 0 && !found.resultBuffer && !callingConvention.resultBufferRegister))
      return undefined;
    // What has been found is a helper if the JIT has expanded the call in place, or copies another operand after it.
    const isFollowed = endsStretch && after(found).length > stores.length;
    if (isFollowed && (stores.length === 0 || isIntrinsic(target, frame, call))) return undefined;
    const mayBeCopy = endsStretch && stores.length === 0 && size <= callingConvention.largestResultInRegisters;
    if (mayBeCopy && made.some((other) => storesOf(after(other), size)?.length)) return undefined;
    return new StructResult(target, start + found.next, stores, found.resultBuffer);
  }

  /** For a frame at the return offset, to which another branch may lead too. */
  hasReturnedIn(frame: Frame): boolean {
    if (this.stores.length > 0) return true;
    const { process, memory } = this.target;
    if (processor.hasJustReturned(process.registersOf(frame.threadId), (at, size) => memory.read(at, size)))
      return true;
    using code = frame.native().nativeCode();
    const body = process.codeAt(code.address, code.size);
    return processor.mayBranchTo?.(body, this.returnOffset) === false;
  }

  /** For a frame at the return offset. What it gives finds the result for as long as that call lasts. */
  locatorIn({ threadId }: Frame): () => Location {
    const { process } = this.target;
    const atReturn = process.registersOf(threadId);
    const [first] = this.stores;
    const address = first ? offsetAddress(atReturn.framePointer, first.distance) : this.bufferIn(atReturn);
    return () => {
      const now = process.registersOf(threadId);
      if (!first || now.instruction !== atReturn.instruction) return { address };
      const parts = this.stores.flatMap(({ register, size }) => now.bytesOf(register)?.subarray(0, size) ?? []);
      return { bytes: Buffer.concat(parts) };
    };
  }

  private bufferIn(atReturn: Registers): Address {
    const { resultBufferRegister } = callingConvention;
    if (resultBufferRegister) return atReturn.addressIn(resultBufferRegister);
    const { distance = 0, isIndirect } = this.buffer ?? {};
    const inFrame = offsetAddress(atReturn.framePointer, distance);
    return isIndirect ? addressIn(this.target.memory.read(inFrame, pointerSize)) : inFrame;
  }
}
