import type { CodePatch } from './patches';

/** Instructions are written as a disassembler shows them, and stored with their lowest byte first. */
const code = (...lines: string[]): string =>
  lines.join(' ').replaceAll(/\b(\w\w)(\w\w)(\w\w)(\w\w)(?![\w>])/g, '$4$3$2$1');

/** Makes a call of `asyncFlags` one of `stubFlags`. */
const askingStubFlags = (original: string): CodePatch => ({
  original: code(original),
  mended: code(original.replace('asyncFlags', 'stubFlags')),
});

export const linuxArm64Patches: readonly CodePatch[] = [
  // As `asyncFlags`, it gives the address of a method's flags. For an async version it gives that of its own last word.
  {
    mended: code(
      'a9bf7bfd <bl asyncFlags> a8c17bfd 39400008 52800689 0a090108 7100511f 54000041 10000040 d65f03c0 00000000',
    ),
    labels: { stubFlags: 0 },
  },
  // `findVariant` takes a method table, a method and a kind of variant, of which 1 is the async one. It loads nothing.
  { original: code('7100053f 540000a1 b9402262 f9400bf3 a8c27bfd <b findVariant>') },
  // `sizeOf` gives the distance from a method to the next of its type.
  { original: code('79400c08 d503201f ........ 92401908 38686920 d65f03c0'), labels: { sizeOf: 0 } },
  // Goes on from the method in x20 to its async variant, unless it has none or is that itself. For a struct's virtual
  // method that is the unboxing stub, which the method itself follows.
  {
    mended: code(
      '39400a88 cb080e88 f85e8100 aa1403e1 52800022 <bl findVariant> f100001f fa541004 54000041 <b nextMethod>',
      'aa0003f4 79400008 36700068 <bl sizeOf> 8b000294 <b noteMethod>',
    ),
    labels: { toVariant: 0 },
  },
  // Binds a new breakpoint in the bodies that exist.
  askingStubFlags('f9400500 79400c08 36300108 <bl asyncFlags> b9400008 362000a8'),
  // These two pass over stubs in a step out.
  askingStubFlags('6b0a013f 54000540 36300088 <bl asyncFlags> 39400008 372004c8'),
  askingStubFlags('6b14013f 540007a0 36300088 <bl asyncFlags> 39400008 37200728'),
  // Tells a stepper whether an address is in a stub.
  askingStubFlags('2a1f03e0 14000004 <bl asyncFlags> b9400008 53041100'),
  // For breakpoints that wait for a method to be compiled.
  askingStubFlags('52800020 d65f03c0 a9bf7bfd 910003fd <bl asyncFlags> b9400008 721c011f 1a9f17e0'),
  // The loop that notes the existing bodies of each instantiation of a method. One that has no body is no longer left
  // out, as its async variant may have.
  {
    original: code(
      '910063e0 910023e1 ........ 340001e0 910063e0 ........ aa0003f4 ........ b4ffff00',
      'aa1403e0 ........ f9405808 394d0508 3707fe68 aa1303e0 aa1403e1 ........ <b nextMethod>',
    ),
    mended: code(
      '910063e0 910023e1 ........ 340001e0 910063e0 ........ aa0003f4 d503201f d503201f',
      'aa1403e0 ........ f9405808 394d0508 3707fe68 aa1303e0 aa1403e1 ........ <b toVariant>',
    ),
    labels: { noteMethod: 56 },
  },
];
