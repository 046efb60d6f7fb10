import type { CodePatch } from './patches';

export const linuxX64Patches: readonly CodePatch[] = [
  // Binds a new breakpoint in the bodies that exist. This and the next two are made to call `isNoStub`.
  {
    original: '488b7808 f6470640 7417 e8<asyncFlags> 8b00 a810 740c 4c89ff 31f6',
    mended: '488b7808 f6470640 7417 e8<isNoStub> 84c0 6690 750c 4c89ff 31f6',
  },
  // Passes over stubs in a step out.
  {
    original: '81f90e800000 0f84....0000 a840 740e e8<asyncFlags> f60010 0f85',
    mended: '81f90e800000 0f84....0000 a840 740e e8<isNoStub> 84c0 90 0f84',
    count: 2,
  },
  // Tells a stepper whether an address is in a stub.
  {
    original: '4889c7 31c0 4885ff 7413 f6470640 740d e8<asyncFlags> 8b00 c1e804 83e001 5d c3',
    mended: '4889c7 31c0 4885ff 7413 f6470640 740d e8<isNoStub> 3401 0fb6c0 0f1f00 5d c3',
  },
  // `findVariant` takes a method table, a method and a kind of variant, of which 1 is the async one. It loads nothing.
  { original: '488b7310 807b2401 750e 8b5320 4883c408 5b 5d e9<findVariant>' },
  // `sizeOf` gives the distance from a method to the next of its type.
  { original: '483b45c8 744b 4c89ff e8<sizeOf> 4c01f8 4839d8 7231 4d8b6d08' },
  // Notes the existing bodies of one given instantiation of a method, or else those of each.
  {
    original: [
      '4885d2 742d 64488b042528000000 483b45d8 0f853f010000',
      '4889df 4889d6 4881c4f0000000 5b 415c 415e 415f 5d e9<noteBodies>',
      '488b5308 8b4b10 4c8db508ffffff 4c89f7 41b805000000 e8<startIterator>',
      '4c8dbdf8feffff 49c70700000000 41c7470800000000',
      '4c89f7 4c89fe e8<moveNext> 85c0 743d',
      '4c89f7 e8<current> 4989c4 4889c7 e8........ 4885c0 74d9',
      '4c89e7 e8<loaderModule> 488b80b0000000 80b84103000000 75c1',
      '4889df 4c89e6 e8<noteBodies> ebb4',
      '83bd00ffffff00 7416 488b85f8feffff 80783000 7409 488b7828 e8........',
      '488d7da0 e8........ 488dbd68ffffff e8........ 64488b042528000000',
    ].join(' '),
    mended: [
      // The given one. Sharing the function's last epilogue makes room for the rest.
      '4885d2 740d 4889d6 e8<noteBodies> e9d2000000',
      '488b5308 8b4b10 4c8db508ffffff 4c89f7 6a05 4158 e8<startIterator>',
      '4d8d7ef0 31c0 498907 41894708',
      // Each one that is not unloaded, even if it has no body: its async variant may have.
      '4c89f7 4c89fe e8<moveNext> 85c0 7468',
      '4c89f7 e8<current> 4989c4 4897 e8<loaderModule> 488b80b0000000 80b84103000000 75cf',
      '4889df 4c89e6 e8<noteBodies>',
      // Once more for its async variant, unless it has none or is that itself.
      '4c89e6 0fb64602 48f7d8 488b7cc6e8 6a01 5a e8<findVariant> 4885c0 74a8 4c39e0 74a3 4989c4',
      // For a struct's virtual method that is the unboxing stub, which the method itself follows.
      'f6400140 74cb 4897 e8<sizeOf> 4901c4 ebbf',
    ].join(' '),
  },
  // For breakpoints that wait for a method to be compiled. The new test, `((flags & 0x34) ^ 0x04) < 0x14`, takes four
  // bytes of the padding after the function. From `isNoStub` on it needs only the method.
  {
    original:
      '4885f6 7407 4839f7 0f94c0 c3 b001 f6470640 7411 55 4889e5 e8<asyncFlags> 8b00 a810 0f94c0 5d c3 cccccccc',
    mended: '4885f6 7407 4839f7 0f94c0 c3 b001 f6470640 7415 55 4889e5 e8<asyncFlags> 8a00 2434 3404 3c14 0f92c0 5d c3',
    labels: { isNoStub: 12 },
  },
];
