import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from '../../client/dap-client';
import { neverBound, neverReached } from '../../errors/cli';
import { describePlace, type Place } from './places';

interface Tracepoint {
  place: Place;
  /** Why it has not bound. */
  message?: string;
  wasBound?: boolean;
  wasHit?: boolean;
}

/** The places being traced, and what became of the breakpoints of each, in the program or in any of its children. */
export class Tracepoints {
  private readonly all: Tracepoint[];
  /** By the id that each adapter has given. */
  private readonly named = new WeakMap<DapClient, Map<number | undefined, Tracepoint>>();

  constructor(places: Place[]) {
    const distinct = new Map(places.map((place) => [`${place.path}:${place.line}`, place]));
    this.all = [...distinct.values()].map((place) => ({ place }));
  }

  async set(client: DapClient): Promise<void> {
    const byId = new Map<number | undefined, Tracepoint>();
    this.named.set(client, byId);
    for (const path of new Set(this.all.map(({ place }) => place.path))) {
      const inFile = this.all.filter(({ place }) => place.path === path);
      const { breakpoints } = await client.request('setBreakpoints', {
        source: { path },
        breakpoints: inFile.map(({ place }) => ({ line: place.line })),
      });
      inFile.forEach((tracepoint, index) => {
        const { id, verified, message } = breakpoints[index] ?? {};
        byId.set(id, tracepoint);
        tracepoint.wasBound ||= verified;
        // Another process may have loaded the file, and so know more.
        tracepoint.message ??= message;
      });
    }
  }

  noteChange(client: DapClient, { id, verified, message }: Dap.Breakpoint): void {
    const tracepoint = this.named.get(client)?.get(id);
    if (!tracepoint) return;
    tracepoint.wasBound ||= verified;
    tracepoint.message = message;
  }

  noteHit(client: DapClient, ids: number[] = []): void {
    for (const tracepoint of ids.flatMap((id) => this.named.get(client)?.get(id) ?? [])) tracepoint.wasHit = true;
  }

  /** For each tracepoint that was never hit, the reason. */
  explainSilence(): string[] {
    return this.all
      .filter(({ wasHit }) => !wasHit)
      .map(({ place, message, wasBound }) =>
        wasBound ? neverReached(describePlace(place)) : neverBound(describePlace(place), message),
      );
  }
}
