import type { Configuration, Events } from '../client/protocol';
import { noSession, severalSessions, unknownSession } from '../errors/mcp';
import { isSamePlace, type WantedBreakpoint } from './breakpoints';
import { type Family, isForEveryProcess } from './family';
import { type ExceptionFilters, type Plan, Session } from './session';
import type { Call } from './tool';

/** How many ended programs still have their output and modules at hand. */
const mostEnded = 8;

const labelOf = ({ id, plan }: Session): string => `${id} (${plan.name})`;

/** The programs being debugged, and what has been set for those to come. */
export class Sessions {
  /** Set while no program was being debugged. Each later one gets them, until they are removed. */
  ahead: WantedBreakpoint[] = [];
  /** For the next program alone. */
  nextExceptions: ExceptionFilters | undefined;
  private listed: Session[] = [];
  private readonly open = new Set<Session>();
  private lastSessionId = 0;
  private lastBreakpointId = 0;

  constructor(
    readonly script: string,
    private readonly log: (entry: Events['sharpstep/log']) => void,
  ) {}

  get all(): readonly Session[] {
    return this.listed;
  }

  get live(): Session[] {
    return this.listed.filter(({ isLive }) => isLive);
  }

  /** Those that have a live member. */
  get families(): Family[] {
    return [...new Set(this.live.map(({ family }) => family))];
  }

  /** The one asked for, else the only one that is live, else the last. Of a program and its children, the one last reported. */
  pick(id: number | undefined): Session {
    const { live } = this;
    if (id === undefined && this.families.length > 1) throw severalSessions(live.map(labelOf));
    const family = (live[0] ?? this.listed.at(-1))?.family;
    const usual = family?.focus.isLive ? family.focus : (family?.live[0] ?? family?.root);
    const session = id === undefined ? usual : this.listed.find((one) => one.id === id);
    if (!session) throw id === undefined ? noSession() : unknownSession(id, this.listed.map(labelOf));
    return session;
  }

  /** For what is meant for a program as a whole, unless a child is asked for. */
  pickWhole(id: number | undefined): Session {
    const session = this.pick(id);
    return id === undefined ? (session.family.live[0] ?? session) : session;
  }

  /** Nothing where a setting is meant for the programs to come. */
  pickLive(id: number | undefined): Session | undefined {
    return id === undefined && this.live.length === 0 ? undefined : this.pickWhole(id).requireLive();
  }

  newBreakpoint(asked: Omit<WantedBreakpoint, 'id'>): WantedBreakpoint {
    return { id: ++this.lastBreakpointId, ...asked };
  }

  setAhead(breakpoint: WantedBreakpoint): void {
    this.ahead = [...this.ahead.filter(({ where }) => !isSamePlace(where, breakpoint.where)), breakpoint];
  }

  get processIds(): (number | undefined)[] {
    return [...this.open].map(({ processId }) => processId);
  }

  get isAnyStarting(): boolean {
    return [...this.open].some(({ isStarting, plan }) => isStarting && !plan.family);
  }

  /** The other tools know the program only once it is `list`ed. */
  async start(plan: Plan, call: Call): Promise<Session> {
    const session = this.create(plan, call);
    await session.start(call);
    return session;
  }

  /** With an `id`, it takes the place of the session that had that. */
  create(plan: Plan, call: Call, id = ++this.lastSessionId): Session {
    const session: Session = new Session(id, this.script, plan, call.hidesSecrets, ({ configuration }) =>
      this.startChild(session, configuration, call),
    );
    this.open.add(session);
    void session.client.closed.then(() => this.open.delete(session));
    session.client.onEvent(({ event, body }) => {
      if (event === 'sharpstep/log') this.log(body);
    });
    return session;
  }

  list(session: Session): void {
    const forgotten = this.listed.filter(({ isLive }) => !isLive).slice(0, -mostEnded);
    this.listed = [...this.listed.filter((one) => !forgotten.includes(one) && one.id !== session.id), session];
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.open].map((session) => session.end()));
  }

  /** `launch` is the call that started the parent, which may be long over. */
  private async startChild(parent: Session, configuration: Configuration, launch: Call): Promise<undefined> {
    const call = { ...launch, signal: new AbortController().signal, progress: () => undefined };
    const plan: Plan = {
      request: 'attach',
      configuration,
      name: String(configuration.name),
      sourceFolders: parent.plan.sourceFolders,
      breakpoints: parent.breakpoints.wanted.filter(isForEveryProcess),
      exceptions: parent.exceptions,
      family: parent.family,
    };
    const child = this.create(plan, call);
    this.list(child);
    await child.start(call);
  }
}
