import { type Assumption, knownVersions, since } from './assumption';

/** The runtime's faults. Each is described where it is worked round. */
export const workarounds = {
  loopingThreads: {
    what: 'the runtime cannot hold a thread that loops without a call',
    versions: [8],
    without: 'A pause can wait for ever.',
  },
  sharedInstructionCopy: {
    what: 'threads that pass a breakpoint share one copy of its instruction',
    versions: [8, 9],
    without: 'Two threads at one breakpoint can crash the program.',
  },
  staleOperands: {
    what: 'a static that the instruction under a breakpoint reads is copied only once',
    versions: since(10),
    check: 'A copy is written to only where a thread is seen running that instruction.',
    without: 'A statement with a breakpoint can see an old value of a static.',
  },
  rewrittenOperands: {
    what: 'a static that the instruction under a breakpoint only compares is written back',
    versions: knownVersions,
    check: "The runtime's tables of instructions must be as known, and be found only once.",
    without: "A breakpoint or a step can undo another thread's write to a static, or hang the program.",
  },
  lingeringBreakpoints: {
    what: 'a removed breakpoint stays in the code while a thread is at it',
    versions: knownVersions,
    check: 'Only threads that are seen crowding one instruction are stepped.',
    without: 'Threads on a busy line go on passing a breakpoint that was removed.',
  },
  shutdownEvents: {
    what: 'a thread that reports something during shutdown can hang or crash the program',
    versions: knownVersions,
    check: '`AppContext.OnProcessExit` must exist.',
    without: 'A program with busy background threads may not end cleanly.',
  },
  lateEvents: {
    what: 'a thread can send an event just after a detach, which suspends the program for good',
    versions: knownVersions,
    check: 'It uses ICorDebug alone.',
    without: 'A program whose threads throw, log or load assemblies can hang at a detach, or as it ends.',
  },
  nativeSingleSteps: {
    what: "a step out of an exception's handler can go on through the runtime's own code while another thread reports",
    versions: since(10),
    check: 'The other threads are frozen only while one is seen in the epilogue of a handler.',
    without: 'A step past the end of a catch or finally block can hang the program.',
  },
  lockedLookups: {
    what: 'a thread that passes the breakpoint of a step from a native call can wait for a collection with the lock over breakpoints',
    versions: [10],
    check: "That lock must be found, and the runtime's machine code must be as known where it is patched.",
    without: 'A step on a thread that waits in the class library can hang the program.',
  },
  asyncVersions: {
    what: 'breakpoints and steps miss a method that returns a task without `async`, if runtime-async code awaits it, and breakpoints miss async code that ran before an attach',
    versions: since(11),
    check: "The runtime's machine code must be as known in each place that is patched, and be found only there.",
    without: 'A breakpoint in such a method says that it may not hit, and a step can be lost there.',
  },
  unmappedReturns: {
    what: 'optimized runtime-async code has no place for a breakpoint on a `return`',
    versions: since(11),
    check: 'Only a method with such a breakpoint is compiled without optimizations, by a documented request.',
    without: 'Such a breakpoint says that it cannot be set.',
  },
  libraryFaults: {
    what: 'the debugging libraries crash over a dead program or a null pointer',
    versions: knownVersions,
    check: 'Only those two kinds of fault are caught.',
    without: 'The debugger can crash when the program is killed.',
  },
  remappedBlock: {
    what: 'the data access library maps 4 MiB anew after every resume',
    versions: [9],
    without: 'Breakpoints with conditions are much slower.',
  },
  slowUnwinding: {
    what: 'the runtime can take minutes to unwind a call that is aborted deep in a recursion',
    versions: [9],
    without: 'Such an abort is slow.',
  },
  stuckOverflow: {
    what: 'the runtime can hang as it reports a stack overflow',
    versions: [9],
    without: 'The program then hangs without a word.',
  },
} satisfies Record<string, Assumption>;
