import type { Launchers } from './launcher/launchers';
import type { OutputListener } from './launcher/launcher';

/** What starting a program needs from the session that it is started in. */
export interface LaunchContext {
  readonly launchers: Launchers;
  readonly programOutput: OutputListener;
  /** Writes a line of the debugger's own to the console. */
  say(line: string): void;
}
