// When runtime-async code awaits a method that returns a task and is not `async`, the JIT compiles that method's IL a
// second time, as its "async version". The runtime's debugger support takes that body for one of its own stubs, as both
// have the flag "thunk" (0x10): it binds no breakpoint there, and a step that comes to it is lost. An async version also
// has the flag "async variant" (0x04), and lacks "drops the result" (0x20). These patches make it look at all three.

/** Machine code in hexadecimal. `..` stands for a byte that may be any, and is kept. */
export interface CodePatch {
  original: string;
  mended: string;
  /** Where the operand of its call is. All the pieces call the function that finds a method's async flags. */
  call: number;
  /** In how many places the code is. */
  count: number;
}

export interface CodePatches {
  /** A function that says whether a method is no stub, and the offset from which it needs only that method. */
  predicate: CodePatch & { entry: number };
  /** Copies of its test. Each is made to call it instead. */
  copies: readonly CodePatch[];
}

export const asyncVersionPatches: CodePatches = {
  // For breakpoints that wait for a method to be compiled. The new test, `((flags & 0x34) ^ 0x04) < 0x14`, takes four
  // bytes of the padding after the function.
  predicate: {
    original: '4885f6 7407 4839f7 0f94c0 c3 b001 f6470640 7411 55 4889e5 e8........ 8b00 a810 0f94c0 5d c3 cccccccc',
    mended: '4885f6 7407 4839f7 0f94c0 c3 b001 f6470640 7415 55 4889e5 e8........ 8a00 2434 3404 3c14 0f92c0 5d c3',
    call: 25,
    count: 1,
    entry: 12,
  },
  copies: [
    // Binds a new breakpoint in the bodies that exist.
    {
      original: '488b7808 f6470640 7417 e8........ 8b00 a810 740c 4c89ff 31f6',
      mended: '488b7808 f6470640 7417 e8........ 84c0 6690 750c 4c89ff 31f6',
      call: 11,
      count: 1,
    },
    // Passes over stubs in a step out.
    {
      original: '81f90e800000 0f84....0000 a840 740e e8........ f60010 0f85',
      mended: '81f90e800000 0f84....0000 a840 740e e8........ 84c0 90 0f84',
      call: 17,
      count: 2,
    },
    // Tells a stepper whether an address is in a stub.
    {
      original: '4889c7 31c0 4885ff 7413 f6470640 740d e8........ 8b00 c1e804 83e001 5d c3',
      mended: '4889c7 31c0 4885ff 7413 f6470640 740d e8........ 3401 0fb6c0 0f1f00 5d c3',
      call: 17,
      count: 1,
    },
  ],
};
