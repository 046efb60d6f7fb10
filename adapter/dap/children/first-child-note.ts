import { Descendants } from '../../launch/children/descendants';
import { labelOf, roleOf } from '../../launch/children/tools';
import type { ProcessToDebug } from '../../launch/process-to-debug';
import { programKind } from '../../launch/program-kind';
import { platform } from '../../platform';
import type { SystemProcess } from '../../platform/processes';
import type { Connection } from '../feature';
import { say } from '../program/launch-context';

const { processes, runtimes } = platform;

const longestPauseMs = 1000;

const hasFreeRuntime = (child: SystemProcess): boolean => runtimes.debuggerPortOf(child).state === 'open';
const isHost = ({ pid }: SystemProcess): boolean =>
  programKind(processes.executableImageOf(pid) ?? Buffer.alloc(0)).kind === 'host';

/** Where children are not debugged, tells of the first. It only looks from outside, so the program notices nothing. */
export class FirstChildNote {
  private descendants: Descendants | undefined;
  private isOver = false;

  constructor(
    private readonly connection: Connection,
    private readonly noteOf: (child: string) => string,
    private readonly isLaunched: boolean,
  ) {}

  follow({ pid, temporaryFolder, write }: ProcessToDebug): void {
    // In a terminal the program shares its group. To take a stranger for its child costs no more than this note.
    const group = write ? pid : processes.lineages().get(pid)?.()?.group;
    const descendants = new Descendants({ pid, group });
    const begin = (): void => {
      if (this.descendants || this.isOver) return;
      this.descendants = descendants;
      descendants.follow(temporaryFolder, longestPauseMs, () => this.lookFor(hasFreeRuntime));
    };
    if (!this.isLaunched) return begin();
    // A program that has not loaded this starts no process, short of native code, and so costs no search.
    this.connection.program.onModule = (name) => void (name === 'System.Diagnostics.Process.dll' && begin());
  }

  /** A command that restarts itself ends before the runtime of its child is up. */
  outlive(): undefined {
    this.lookFor(isHost);
    this.close();
  }

  close(): void {
    this.isOver = true;
    this.descendants?.stop();
  }

  private lookFor(isDotnet: (child: SystemProcess) => boolean): void {
    if (this.isOver) return;
    const first = this.descendants?.list().find((child) => roleOf(child) === 'program' && isDotnet(child));
    if (!first) return;
    this.close();
    say(this.connection, this.noteOf(labelOf(first)));
  }
}
