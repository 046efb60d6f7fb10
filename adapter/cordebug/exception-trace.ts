import type { Address } from '../platform/memory';
import { Com, interfaceId } from './com';
import type { CorValue } from './value';

const exceptionValue = interfaceId('AE4CA65D-59DD-42A2-83A5-57E8A08D8719');
const Slot = { callStack: 3 };
const EnumeratorSlot = { next: 7 };
const FrameLayout = { size: 24, module: 0, address: 8, token: 16, endsThrow: 20 };

/** A frame of an exception's stack trace, as the runtime recorded it. */
export interface RecordedFrame {
  moduleIdentity: number;
  token: number;
  address: Address;
  /** The exception was caught here, and the frames that follow are those of a later throw. */
  endsThrow: boolean;
}

/** The innermost `limit` frames. */
export function recordedFrames(exception: CorValue, limit: number): RecordedFrame[] {
  using object = exception.com.as(exceptionValue);
  using enumerator = object.object(Slot.callStack);
  const frames: RecordedFrame[] = [];
  const item = Buffer.alloc(FrameLayout.size);
  while (frames.length < limit && enumerator.number(EnumeratorSlot.next, 1, item) === 1) {
    using module = new Com(item.readUIntLE(FrameLayout.module, 6));
    frames.push({
      moduleIdentity: module.pointer,
      token: item.readUInt32LE(FrameLayout.token),
      address: item.readUIntLE(FrameLayout.address, 6) as Address,
      endsThrow: item.readUInt32LE(FrameLayout.endsThrow) !== 0,
    });
  }
  return frames;
}
