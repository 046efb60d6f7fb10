import { readFileSync } from 'node:fs';

/** The variables that the program was started with. Nothing where the kernel does not tell. */
export function environmentOf(pid: number): ReadonlyMap<string, string> | undefined {
  try {
    const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    // Of two with one name, the C library takes the first.
    return new Map(
      entries.reverse().map((entry) => [entry.split('=', 1)[0] ?? '', entry.slice(entry.indexOf('=') + 1)]),
    );
  } catch {
    return undefined;
  }
}
