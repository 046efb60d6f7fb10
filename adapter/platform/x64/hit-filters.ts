// A filter saves what it uses, runs its test, and leaves in one of two ways. A hit that passes goes on through the
// displaced instructions. Any other sets the trap flag and jumps back to the site: the runtime, which still has its
// breakpoint there, takes a single step onto a breakpoint for a hit of it.
import { FilterCell, type FilterCompiler, type FilterSite, type Operation } from '../hit-filter';
import { type Address, bytesAt, offsetsOf, wordIn } from '../memory';
import { Assembler, int32, int64 } from './assembler';
import { type Displaced, displacedAt } from './displaced';
import { jump, jumpUnlessZero, onStack, stackSizeOf, TestEmitter } from './filter-test';

const breakInstruction = Buffer.of(0xcc);

/** Without a prefix, unwinders take a jump out of a method for a tail call, whose frame is gone. */
const prefixedJump = `2e${jump}`;
const jumpSize = 6;

/** Before its code, a filter has what it takes to undo it: the site's address and the bytes that were there. */
const mark = Buffer.from('hitfiltr');
const Header = { site: 8, replaced: 16, size: 16 + jumpSize };

/** A fault below this address becomes a NullReferenceException. */
const nullArea = 0x10000;
const vectorSize = 16;

function jumpTo(filter: number, site: number): Buffer | undefined {
  const code = new Assembler();
  code.refer(prefixedJump, { address: filter + Header.size });
  return code.finish(site as Address);
}

function filterOf(site: FilterSite, displaced: Displaced, test: readonly Operation[], cell: number): Assembler {
  const code = new Assembler();
  const address = site.start + site.offset;
  const temporaries = stackSizeOf(test);
  const reserved = int32(temporaries + 2 * vectorSize);
  const moveVectors = (opcode: string): void => {
    for (const register of [0, 1]) code.emit(opcode, onStack(register, temporaries + register * vectorSize));
  };
  const restore = (): void => {
    moveVectors('0f10');
    code.emit('4881c4', reserved, '5a5958'); // add rsp; pop rdx, rcx and rax
  };
  const word = (offset: number): { address: number } => ({ address: cell + offset });

  code.emit(
    mark,
    int64(BigInt(address)),
    breakInstruction,
    site.code.subarray(site.offset + 1, site.offset + jumpSize),
  );
  code.emit('9c505152', '4881ec', reserved); // pushf; push rax, rcx and rdx; sub rsp
  moveVectors('0f11');
  code.refer('803d', word(FilterCell.closed), '00'); // cmp
  code.refer(jumpUnlessZero, { label: 'unknown' });
  for (const distance of displaced.followed) {
    code.emit('4881bd', int32(distance), int32(nullArea)); // cmp
    code.refer('0f82', { label: 'unknown' }); // jb
  }
  const emitter = new TestEmitter(code);
  for (const operation of test) emitter.emit(operation);

  code.place('holds');
  code.refer('f048ff0d', word(FilterCell.allowance)); // lock dec
  code.refer('0f88', { label: 'unknown' }); // js

  // Threads that all wrote one counter would slow each other down.
  code.place('fails');
  code.refer('813d', word(FilterCell.passes), int32(FilterCell.mostPasses)); // cmp
  code.refer('0f83', { label: 'counted' }); // jae
  code.refer('ff05', word(FilterCell.passes)); // inc
  code.place('counted');
  restore();
  code.emit('9d'); // popf
  displaced.emit(code);

  code.place('unknown');
  code.refer('c605', word(FilterCell.closed), '01'); // mov
  restore();
  code.emit('804c240101', '9d'); // or byte [rsp + 1], 1; popf
  code.refer(jump, { address });
  return code;
}

export const hitFilters: FilterCompiler = {
  breakInstruction,

  plan(site, test) {
    const displaced = displacedAt(site, jumpSize);
    if (!displaced) return undefined;
    return {
      length: displaced.length,
      isReturnAddress: displaced.isReturnAddress,
      size: filterOf(site, displaced, test, 0).size,
      assemble(at, cell) {
        const code = filterOf(site, displaced, test, cell).finish(at);
        const entry = jumpTo(at, site.start + site.offset);
        return code && entry && { code, jump: entry };
      },
    };
  },

  findActive(read, { start, size }) {
    const bytes = bytesAt(read, start, size);
    const found = [];
    for (const at of offsetsOf(mark, bytes).filter((each) => each + Header.size <= size)) {
      const address = wordIn(bytes, at + Header.site) as Address;
      if (jumpTo(start + at, address)?.equals(bytesAt(read, address, jumpSize)))
        found.push({ address, replaced: bytes.subarray(at + Header.replaced, at + Header.size) });
    }
    return found;
  },
};
