import type { Program } from './program';

/** Runs the program to its end, and gives what `look` saw at each stop; by default, the marker. */
export async function allStops<T = string | undefined>(
  program: Program,
  look: () => T | Promise<T> = () => program.marker as T,
): Promise<T[]> {
  const seen: T[] = [];
  while (await program.nextStopOrEnd()) {
    seen.push(await look());
    await program.resume();
  }
  return seen;
}
