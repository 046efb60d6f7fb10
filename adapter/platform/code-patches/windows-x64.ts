import type { CodePatch } from './patches';

/** Makes a call of `isThunk` one of `isStub`. */
const askingIsStub = (original: string): CodePatch => ({ original, mended: original.replace('isThunk', 'isStub') });

export const windowsX64Patches: readonly CodePatch[] = [
  // `sizes` has the size of each kind of method, and with that the place of its flags.
  { original: '0fb74106 488bd1 a840 7417 83e03f 488d0d<sizes> 0fb60c08 f6041110', labels: { isThunk: 0 } },
  // The same with the test `((flags & 0x34) ^ 0x04) >= 0x14`. Its callers count on it to change no more registers.
  {
    mended: '0fb74106 488bd1 a840 741b 83e03f 488d0d<sizes> 0fb60c08 8a0411 2434 3404 3c14 0f93c0 c3 32c0 c3',
    labels: { isStub: 0 },
  },
  // `findVariant` takes a method table, a method and a kind of variant, of which 1 is the async one. It loads nothing.
  { original: '4180782400 488bc8 740d 458b4020 4883c428 e9<findVariant>' },
  // Goes on from the method in r15 to its async variant, unless it has none or is that itself. For a struct's virtual
  // method that is the unboxing stub, which the method itself follows. The loop has 1 in r14, and expects 0 in r15.
  {
    mended: [
      '4c89fa 0fb64202 48f7d8 488b4cc2e8 458bc6 e8<findVariant> 4885c0 742b 4c39f8 7426',
      '4989c7 f6400140 7415 0fb74806 83e17f 488d05<sizes> 0fb60401 4901c7 4d89f9 e9<noteMethod>',
      '4531ff e9<nextMethod>',
    ].join(' '),
    labels: { toVariant: 0, skipMethod: 71 },
  },
  // The loop that notes the existing bodies of each instantiation of a method. One that has no body is no longer left
  // out, as its async variant may have.
  { original: '488d542478 488d8c24d0000000 e8........ 85c0 0f848c000000 488d8c24d0000000', labels: { nextMethod: 0 } },
  { original: '4c8bc8 488bc8 e8........ 4885c0 7405 418bce eb03 418bcc 85c9 7502 ebbb', mended: '4c8bc8 4989c7 eb16' },
  {
    original: '80b81103000000 7405 e9<nextMethod> 498bd1 498bcd e8........ e9<nextMethod>',
    mended: '80b81103000000 7405 e9<skipMethod> 498bd1 498bcd e8........ e9<toVariant>',
    labels: { noteMethod: 14 },
  },
  // Binds a new breakpoint in the bodies that exist.
  askingIsStub('4883ec28 4885d2 7405 483bca eb07 e8<isThunk> 84c0 0f94c0'),
  // Passes over stubs in a step out.
  askingIsStub('25ff070000 83f80e 0f84........ e8<isThunk> 84c0 0f85'),
  // Tells a stepper whether an address is in a stub.
  askingIsStub('4885c0 7413 488bc8 e8<isThunk> 84c0 7407 b801000000 eb02 33c0 4883c428'),
  // For breakpoints that wait for a method to be compiled. The other encoding of the `mov` marks the code as mended.
  {
    original: '4c3be0 7415 e974010000 498bcc e8<isThunk> 84c0',
    mended: '4c3be0 7415 e974010000 4c89e1 e8<isStub> 84c0',
  },
];
