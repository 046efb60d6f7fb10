import type { Ending } from '../platform/launcher';

export type { Ending };

export function describeEnding({ exitCode, signal }: Ending): string {
  return signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
}
