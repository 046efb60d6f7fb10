import type { Ending } from '../launcher';

/** A process that crashes on Windows has the code of the exception for its exit code. */
const crashes: Partial<Record<string, string>> = {
  E0434352: 'an unhandled exception',
  '80131623': 'Environment.FailFast',
  '80131506': 'an internal error of the runtime',
  '80000003': 'a native breakpoint',
  C0000005: 'an access violation',
  C0000017: 'a lack of memory',
  C000001D: 'an illegal instruction',
  C0000094: 'a division by zero in native code',
  C00000FD: 'a stack overflow',
  '800703E9': 'a stack overflow',
  C0000135: 'a missing native library',
  C000013A: 'Ctrl+C',
  C0000142: 'a native library that failed to start',
  C0000354: 'the end of its debugger',
  C0000374: 'a corrupted heap',
  C0000409: 'an abort',
  C0000602: 'a fail-fast request',
};

export function endingOf(exitCode: number): Ending {
  const code = (exitCode >>> 0).toString(16).toUpperCase();
  const crash = crashes[code];
  return crash ? { exitCode, cause: `${crash} (0x${code})` } : { exitCode };
}
