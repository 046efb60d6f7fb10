import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from '../../client/dap-client';
import { neverBound, neverReached } from '../../errors/cli';
import { describePlace, type Place } from './places';

interface Tracepoint {
  place: Place;
  breakpoint?: Dap.Breakpoint;
  wasBound?: boolean;
  wasHit?: boolean;
}

/** The places being traced, and what became of the breakpoint of each. */
export class Tracepoints {
  private readonly all: Tracepoint[];

  constructor(places: Place[]) {
    const distinct = new Map(places.map((place) => [`${place.path}:${place.line}`, place]));
    this.all = [...distinct.values()].map((place) => ({ place }));
  }

  async set(client: DapClient): Promise<void> {
    for (const path of new Set(this.all.map(({ place }) => place.path))) {
      const inFile = this.all.filter(({ place }) => place.path === path);
      const { breakpoints } = await client.request('setBreakpoints', {
        source: { path },
        breakpoints: inFile.map(({ place }) => ({ line: place.line })),
      });
      inFile.forEach((tracepoint, index) => record(tracepoint, breakpoints[index]));
    }
  }

  noteChange(breakpoint: Dap.Breakpoint): void {
    for (const tracepoint of this.withIds([breakpoint.id])) record(tracepoint, breakpoint);
  }

  noteHit(ids: number[] = []): void {
    for (const tracepoint of this.withIds(ids)) tracepoint.wasHit = true;
  }

  /** For each tracepoint that was never hit, the reason. */
  explainSilence(): string[] {
    return this.all
      .filter(({ wasHit }) => !wasHit)
      .map(({ place, breakpoint, wasBound }) =>
        wasBound ? neverReached(describePlace(place)) : neverBound(describePlace(place), breakpoint?.message),
      );
  }

  private withIds(ids: (number | undefined)[]): Tracepoint[] {
    return this.all.filter(({ breakpoint }) => ids.includes(breakpoint?.id));
  }
}

function record(tracepoint: Tracepoint, breakpoint: Dap.Breakpoint | undefined): void {
  tracepoint.breakpoint = breakpoint;
  tracepoint.wasBound ||= breakpoint?.verified;
}
