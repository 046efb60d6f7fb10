// From the kernel's layout of a thread's registers, as a core has them, to the runtime's CONTEXT structure.

export interface CoreProcessor {
  name: 'x64' | 'arm64';
  corDebugPlatform: number;
  /** The size of the integer registers. */
  size: number;
  context(integers: Buffer, vectors: Buffer | undefined): Buffer;
}

const kernelOrder = 'r15 r14 r13 r12 rbp rbx r11 r10 r9 r8 rax rcx rdx rsi rdi - rip cs eflags rsp ss'.split(' ');
const contextOrder = 'rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15 rip'.split(' ');

const x64: CoreProcessor = {
  name: 'x64',
  corDebugPlatform: 8,
  size: 8 * kernelOrder.length,
  context(integers, vectors) {
    const context = Buffer.alloc(1232);
    const copy = (name: string, to: number, size: number): number =>
      integers.copy(context, to, 8 * kernelOrder.indexOf(name), 8 * kernelOrder.indexOf(name) + size);
    context.writeUInt32LE(vectors ? 0x10000b : 0x100003, 0x30);
    copy('cs', 0x38, 2);
    copy('ss', 0x42, 2);
    copy('eflags', 0x44, 4);
    contextOrder.forEach((name, index) => copy(name, 0x78 + 8 * index, 8));
    // Both have these as the FXSAVE instruction stores them.
    vectors?.copy(context, 0x100, 0, 512);
    return context;
  },
};

const arm64: CoreProcessor = {
  name: 'arm64',
  corDebugPlatform: 11,
  size: 8 * 34,
  context(integers, vectors) {
    const context = Buffer.alloc(912);
    context.writeUInt32LE(vectors ? 0x400007 : 0x400003);
    // Both have x0 to x30, sp and pc in this order. The kernel has the flags after them.
    integers.copy(context, 8, 0, 8 * 33);
    integers.copy(context, 4, 8 * 33, 8 * 33 + 4);
    vectors?.copy(context, 0x110, 0, 16 * 32);
    return context;
  },
};

/** By ELF's number for the machine. A name alone is that of a processor that is not supported. */
export const coreProcessors: Partial<Record<number, CoreProcessor | string>> = {
  62: x64,
  183: arm64,
  3: 'x86',
  40: '32-bit Arm',
  21: 'PowerPC',
  22: 's390x',
  243: 'RISC-V',
  258: 'LoongArch',
};
