import { constants } from 'node:os';

/** How a process ended. Death by a signal has the code that a shell would give: 128 and the signal's number. */
export interface Ending {
  exitCode: number;
  signal?: string;
}

export function endedBySignal(number: number): Ending {
  const name = Object.entries(constants.signals).find(([, value]) => value === number)?.[0];
  return { exitCode: 128 + number, signal: name ?? `signal ${number}` };
}

export function describeEnding({ exitCode, signal }: Ending): string {
  return signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
}
