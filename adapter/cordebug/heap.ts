import { heapInUse } from '../errors/stacks';
import type { Address } from '../platform/memory';
import { enumeratorNext } from './com';
import type { CorProcess } from './process';
import type { TypeId } from './type';

const Process5Slot = { heapInformation: 3, enumerateHeap: 4, enumerateRegions: 5 };

// COR_HEAPINFO, COR_HEAPOBJECT and COR_SEGMENT, counted in 32-bit words.
const HeapInfo = { words: 5, isWalkable: 0 };
const HeapObject = { words: 8, address: 0, size: 2, typeId: 4 };
const Segment = { words: 6, start: 0, end: 2, generation: 4 };
const pinnedGeneration = 4;
const objectsPerCall = 4096;

const longAt = (words: Uint32Array, index: number): number => (words[index] ?? 0) + (words[index + 1] ?? 0) * 2 ** 32;

/** The parts of the heap that are in use. */
export function heapRegions({ heap }: CorProcess): { start: Address; end: Address; isPinned: boolean }[] {
  using regions = heap.object(Process5Slot.enumerateRegions);
  const region = new Uint32Array(Segment.words);
  const found = [];
  while (regions.number(enumeratorNext, 1, region) === 1)
    found.push({
      start: longAt(region, Segment.start) as Address,
      end: longAt(region, Segment.end) as Address,
      isPinned: region[Segment.generation] === pinnedGeneration,
    });
  return found;
}

/** Visits every object, dead ones too. Between batches, `report` is told what part of the heap has been passed. */
export function walkHeap(
  process: CorProcess,
  visit: (object: Address, type: TypeId, size: number) => void,
  report: (fraction: number) => void,
): void {
  const information = new Uint32Array(HeapInfo.words);
  process.heap.call(Process5Slot.heapInformation, information);
  if (information[HeapInfo.isWalkable] === 0) throw heapInUse();

  const size = heapRegions(process).reduce((sum, { start, end }) => sum + end - start, 0);
  using objects = process.heap.object(Process5Slot.enumerateHeap);
  const batch = new Uint32Array(objectsPerCall * HeapObject.words);
  let passed = 0;
  for (let count = objectsPerCall; count === objectsPerCall;) {
    count = objects.number(enumeratorNext, objectsPerCall, batch);
    for (let at = 0; at < count * HeapObject.words; at += HeapObject.words) {
      const bytes = longAt(batch, at + HeapObject.size);
      passed += bytes;
      visit(longAt(batch, at + HeapObject.address) as Address, longAt(batch, at + HeapObject.typeId) as TypeId, bytes);
    }
    report(Math.min(1, passed / size));
  }
}
