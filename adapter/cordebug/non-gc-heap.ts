import type { Address } from '../platform/memory';
import type { CorProcess } from './process';

const Slot = { heapRegions: 5, next: 7 };
const Segment = { size: 24, start: 0, end: 8, generation: 16 };
const notCollected = 0x7fffffff;

/** Whether the object is on the non-GC heap, which has those that are never collected, such as string literals. */
export function isOnNonGcHeap(process: CorProcess, object: Address): boolean {
  using regions = process.heap.object(Slot.heapRegions);
  const segment = Buffer.alloc(Segment.size);
  while (regions.number(Slot.next, 1, segment) === 1) {
    if (segment.readUIntLE(Segment.start, 6) <= object && object < segment.readUIntLE(Segment.end, 6)) {
      return segment.readUInt32LE(Segment.generation) === notCollected;
    }
  }
  return false;
}
