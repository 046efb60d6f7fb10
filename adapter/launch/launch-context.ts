import type { OutputListener } from './launcher/launcher';
import type { Launchers } from './launcher/launchers';
import type { TestResult } from './tests/test-report';

export interface Progress {
  update(message: string): void;
  end(): void;
}

/** Has the editor run a command in a terminal. */
export type OpenTerminal = (command: { argv: string[]; cwd: string; title: string }) => Promise<unknown>;

/** What starting a program needs from the session that it is started in. */
export interface LaunchContext {
  readonly launchers: Launchers;
  /** Present when the program is to run in a terminal. */
  readonly openTerminal?: OpenTerminal;
  readonly programOutput: OutputListener;
  /** Writes a line of the debugger's own to the console. */
  readonly say: (line: string) => void;
  readonly startProgress: (title: string) => Progress;
  readonly testResult: (result: TestResult) => void;
}
