import type { Environment } from './environment';
import type { OutputListener } from './launcher/launcher';
import type { Launchers } from './launcher/launchers';
import type { ProjectBuild } from './projects/build';
import type { BuiltAssembly } from './projects/build-messages';
import type { TestEvents } from './tests/test-report';

/** Tells the user of one build. */
export interface BuildLog {
  /** One that MSBuild has printed. */
  readonly add: (line: string) => void;
  end(succeeded: boolean): void;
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
  readonly say: (line: string, tone?: 'quiet') => void;
  readonly startBuild: (project: string) => BuildLog;
  /** In place of a build, where nothing has changed since the one that made these. */
  readonly skipBuild: (project: string, assemblies: BuiltAssembly[]) => void;
  /** Present where edits are to reach the program. */
  readonly keepBuild?: (build: ProjectBuild) => void;
  /** Present where the program's children are debugged too: what its environment needs for that. */
  readonly childVariables?: (env: Environment) => Environment;
  /** The same for the text of a test's result, which a client that shows results by itself can leave out. */
  readonly sayOfTest: (line: string) => void;
  readonly testEvent: <Name extends keyof TestEvents>(name: Name, body: TestEvents[Name]) => void;
}
