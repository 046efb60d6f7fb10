// Mends .NET 10's lookup of the method that an address of precompiled code belongs to.
//
// A step from a native call has a breakpoint inside that call's sequence, where a thread counts as running native code.
// Each thread that passes it takes the lock over breakpoints, and looks its method up. For the lookup it counts as managed
// again, and so first waits for any collection or stop to be over. But that cannot begin while another thread, which
// counts as managed, waits for the lock.
//
// The lookup asks "is a suspension pending?" before it calls the function that waits. The patches make it ask "is the lock
// free?" instead; that function asks the first question again. The wait only keeps a collection from freeing a table that
// has been outgrown, and no table grows during one. Each instruction keeps its place, as a thread may be running them.
import type { CodePatch } from './patches';

const unlessLocked = (before: string, test: string, after: string): CodePatch => ({
  original: `${before}........ ${test} 74${after}`,
  mended: `${before}<lockHolder> ${test} 75${after}`,
});

export const linuxX64Lookups: readonly CodePatch[] = [
  unlessLocked('4108c6 7521 c7470401000000 488d05', '833800', '0e e8........ eb07 c745c800000000 488b45b8 488b7010'),
];

/** The compiler has copied the lookup into two of its callers. */
export const windowsX64Lookups: readonly CodePatch[] = [
  unlessLocked('c7410401000000 8b05', '85c0', '05 e8........ 33db 4c8b4df7 498b4110'),
  unlessLocked('c7410401000000 8b05', '85c0', '0f e8........ eb08 c744244800000000 498b8760010000'),
  unlessLocked('c7410401000000 8b05', '85c0', '0f e8........ eb08 c744242800000000 4d8b442410'),
];
