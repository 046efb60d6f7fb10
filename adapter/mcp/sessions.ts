import type { Events } from '../client/protocol';
import { noSession, severalSessions, unknownSession } from '../errors/mcp';
import { isSamePlace, type WantedBreakpoint } from './breakpoints';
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

  /** The one asked for, else the only one that is live, else the last. */
  pick(id: number | undefined): Session {
    const { live } = this;
    if (id === undefined && live.length > 1) throw severalSessions(live.map(labelOf));
    const session = id === undefined ? (live[0] ?? this.listed.at(-1)) : this.listed.find((one) => one.id === id);
    if (!session) throw id === undefined ? noSession() : unknownSession(id, this.listed.map(labelOf));
    return session;
  }

  /** Nothing where a setting is meant for the programs to come. */
  pickLive(id: number | undefined): Session | undefined {
    return id === undefined && this.live.length === 0 ? undefined : this.pick(id).requireLive();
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
    return [...this.open].some(({ isStarting }) => isStarting);
  }

  /** The other tools know the program only once it is `list`ed. */
  async start(plan: Plan, call: Call): Promise<Session> {
    const session = this.create(plan, call);
    await session.start(call);
    return session;
  }

  /** With an `id`, it takes the place of the session that had that. */
  create(plan: Plan, call: Call, id = ++this.lastSessionId): Session {
    const session = new Session(id, this.script, plan, call.hidesSecrets);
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
}
