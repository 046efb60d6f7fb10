import { CorObject } from './com';

const Slot = { read: 3, seek: 5, stat: 12 };
const Stat = { size: 80, lengthOffset: 16, withoutName: 1 };
const fromStart = 0;

/** An IStream. The runtime's own cannot seek from its end, so the length comes from `Stat`. */
export class CorStream extends CorObject {
  readAll(): Buffer {
    const stat = Buffer.alloc(Stat.size);
    this.com.call(Slot.stat, stat, Stat.withoutName);
    const bytes = Buffer.alloc(stat.readUInt32LE(Stat.lengthOffset));
    this.com.number(Slot.seek, 0, fromStart);
    return bytes.subarray(0, this.com.number(Slot.read, bytes, bytes.length));
  }
}
