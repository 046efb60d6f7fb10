import { setTimeout as delay } from 'node:timers/promises';
import { childNotes } from '../../errors/children';
import { Descendants } from '../../launch/children/descendants';
import { Gate, type LineChannel } from '../../launch/children/gate';
import { labelOf, roleOf } from '../../launch/children/tools';
import { debuggerTurnedOffBy, type Environment } from '../../launch/environment';
import type { ProcessToDebug } from '../../launch/process-to-debug';
import { platform } from '../../platform';
import type { SystemProcess } from '../../platform/processes';
import type { Connection } from '../feature';
import { say } from '../program/launch-context';
import { childConfiguration } from './configuration';
import { HeldChildren } from './held-children';
import { serveLink } from './parent-link';

const { processes, runtimes } = platform;

const longestPauseMs = 250;
const pollMs = 50;
/** A runtime has its pipes a moment before it comes to the gate. One that takes this long has failed to get there. */
const arrivalMs = 10_000;
/** How long a shell or a script has, once the program has ended, to start the next .NET process. */
const successorMs = 5000;

const identityOf = ({ pid, startTime }: SystemProcess): string => `${pid} ${startTime}`;

/** Has the client start a session for each .NET process that the program starts, at any depth. */
export class ChildSessions {
  readonly variablesFor: ((env: Environment) => Environment) | undefined;
  private readonly gate = new Gate({
    onChild: (pid, hold) => this.admit(pid, hold),
    onAdapter: (pid, link) => this.link(pid, link),
  });
  private readonly held: HeldChildren;
  /** The .NET processes that have been dealt with, in whatever way. */
  private readonly known = new Set<string>();
  /** When each was first seen that is expected at the gate. */
  private readonly expected = new Map<string, number>();
  private offered: SystemProcess[] = [];
  private program: ProcessToDebug | undefined;
  private descendants: Descendants | undefined;
  private isClosed = false;

  constructor(
    private readonly connection: Connection,
    private readonly given: unknown,
    private readonly isLaunched: boolean,
  ) {
    this.held = new HeldChildren((line) => say(connection, line));
    this.variablesFor = isLaunched ? (env) => this.gate.variablesFor(env) : undefined;
  }

  follow(program: ProcessToDebug): void {
    this.program = program;
    const hasMarked = (pid: number): boolean => this.gate.isInEnvironmentOf(pid);
    // Only a group that the launcher has made for the program holds no stranger.
    const group = this.isLaunched ? program.pid : undefined;
    this.descendants = new Descendants({ pid: program.pid, group, hasMarked });
    this.descendants.follow(program.temporaryFolder, longestPauseMs, () => this.catchUp());
  }

  outlive(): Promise<void> | undefined {
    return !this.isClosed && this.remaining() !== 'none' ? this.awaitChildren() : undefined;
  }

  close(): void {
    this.isClosed = true;
    this.descendants?.stop();
    this.gate.close();
  }

  private admit(pid: number, hold: LineChannel): void {
    // The program comes here too. Before it runs, only a script that wraps it can have children.
    const child = this.program && pid !== this.program.pid ? processes.find(pid) : undefined;
    if (child && this.takeOn(child)) this.offer(child, hold);
    else hold.close();
  }

  private link(pid: number, link: LineChannel): void {
    this.held.noteAdapter(pid);
    if (this.program) serveLink(link, this.connection, this.program, () => this.held.release(pid));
    else link.close();
  }

  /** Finds the children that have not come to the gate, as their environment does not lead there. */
  private catchUp(): void {
    for (const child of this.descendants?.list() ?? []) {
      const identity = identityOf(child);
      if (this.known.has(identity) || runtimes.debuggerPortOf(child).state !== 'open') continue;
      const since = this.expected.get(identity) ?? Date.now();
      this.expected.set(identity, since);
      const route = this.gate.routeOf(child.pid);
      if (route === 'elsewhere' || (route === 'here' && Date.now() - since < arrivalMs)) continue;
      if (!this.takeOn(child)) continue;
      say(this.connection, childNotes.late(labelOf(child), this.isLaunched));
      this.offer(child, undefined);
    }
  }

  /** Whether this .NET process is to get a session now. */
  private takeOn(child: SystemProcess): boolean {
    const identity = identityOf(child);
    if (this.known.has(identity)) return false;
    this.known.add(identity);
    this.expected.delete(identity);
    if (roleOf(child) !== 'program') return false;
    const { state, env } = runtimes.debuggerPortOf(child);
    const variable = debuggerTurnedOffBy(env);
    if (variable) say(this.connection, childNotes.debuggingOff(labelOf(child), variable));
    // The program may be a debugger itself.
    return !variable && state !== 'taken';
  }

  private offer(child: SystemProcess, hold: LineChannel | undefined): void {
    this.offered = [...this.offered.filter((other) => processes.isRunning(other)), child];
    const showsOutput = this.connection.program.logEchoes !== undefined;
    const configuration = childConfiguration(this.given, child, { ...this.gate.key, showsOutput });
    this.held.add(child, hold, this.connection.request('startDebugging', { request: 'attach', configuration }));
  }

  /** `certain` is a child, or a command such as `dotnet run`. `possible` is what is not .NET, or not yet. */
  private remaining(): 'certain' | 'possible' | 'none' {
    if (this.offered.some((child) => processes.isRunning(child))) return 'certain';
    const all = this.descendants?.list() ?? [];
    if (all.some((other) => roleOf(other) === 'command')) return 'certain';
    return all.some((other) => roleOf(other) === 'program' && !this.known.has(identityOf(other))) ? 'possible' : 'none';
  }

  private async awaitChildren(): Promise<void> {
    // What the program's end is reported with comes first.
    await delay(0);
    let hasSaid = false;
    for (let deadline = Date.now() + successorMs; !this.isClosed && Date.now() < deadline; await delay(pollMs)) {
      const remaining = this.remaining();
      if (remaining === 'none') break;
      if (remaining === 'possible') continue;
      if (!hasSaid) say(this.connection, childNotes.staying);
      hasSaid = true;
      deadline = Date.now() + successorMs;
    }
    await this.program?.flush();
  }
}
