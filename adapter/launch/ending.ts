import type { Ending } from '../platform/launcher';

export type { Ending };

export function describeEnding({ exitCode, cause }: Ending): string {
  return cause ? `was ended by ${cause}` : `exited with code ${exitCode}`;
}
