import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { DapClient } from '../client/dap-client';
import { isSamePath } from '../client/files';
import { findSource } from '../client/find-source';
import { forAgent } from '../errors/mcp';

interface Trigger {
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
  allowSideEffects?: boolean;
}

export type Where =
  { sourceFile: string; line: number; column?: number } | { functionName: string } | { expression: string };

/** A breakpoint as the agent asked for it. Its id is the MCP server's own, and stays the same from launch to launch. */
export interface WantedBreakpoint {
  id: number;
  where: Where;
  trigger: Trigger;
  /** What the debugger has made of an `expression`. Unless it persists, it stands for an object of one run. */
  data?: { dataId: string; canPersist?: boolean };
}

export interface BreakpointReport extends Trigger {
  id: number;
  sourceFile?: string;
  line?: number;
  functionName?: string;
  expression?: string;
  verified: boolean;
  /** Why it is not bound, or may not hit. */
  message?: string;
  stops?: number;
}

/** Of one that is set while no program is being debugged. */
export const aheadReport = ({ id, where, trigger }: WantedBreakpoint): BreakpointReport => ({
  id,
  ...where,
  ...trigger,
  verified: false,
  message: 'No program is being debugged yet. It is set in each later launch, whose answer says whether it bound.',
});

interface Entry extends WantedBreakpoint {
  status?: Dap.Breakpoint;
  stops: number;
}

export const isSamePlace = (one: Where, other: Where): boolean =>
  'line' in one && 'line' in other
    ? isSamePath(one.sourceFile, other.sourceFile) && one.line === other.line && one.column === other.column
    : isDeepStrictEqual(one, other);

const fileOf = ({ where }: WantedBreakpoint): string | undefined => ('line' in where ? where.sourceFile : undefined);

/** An edit moves a breakpoint with its line, and that is where it must be asked for from then on. */
function follow(entry: Entry, status: Dap.Breakpoint): void {
  const { where, status: before } = entry;
  if ('line' in where && before?.verified && before.line && status.verified && status.line)
    entry.where = { ...where, line: where.line + status.line - before.line };
  entry.status = status;
}

/** The breakpoints of one run. DAP replaces those of a file, of all functions, or of all data at once. */
export class Breakpoints {
  private entries: Entry[] = [];

  constructor(
    private readonly client: DapClient,
    /** Where a relative path or a bare name is looked for. */
    private readonly sourceFolders: string[],
  ) {
    client.onEvent(({ event, body }) => {
      if (event === 'breakpoint') for (const entry of this.named([body.breakpoint.id])) follow(entry, body.breakpoint);
      if (event === 'stopped') for (const entry of this.named(body.hitBreakpointIds ?? [])) entry.stops++;
    });
  }

  get wanted(): WantedBreakpoint[] {
    return this.entries.map(({ id, where, trigger, data }) => ({ id, where, trigger, data }));
  }

  get reports(): BreakpointReport[] {
    return this.entries.map(({ id, where, trigger, status, stops }) => ({
      id,
      ...where,
      ...(status?.verified && status.source && { sourceFile: status.source.path, line: status.line }),
      ...trigger,
      verified: status?.verified ?? false,
      message: status?.message && forAgent(status.message),
      stops: stops || undefined,
    }));
  }

  /** A name that is in none of the folders is left for the debugger to find among the files that were compiled. */
  private locate(where: Where): Where {
    if (!('line' in where)) return where;
    return {
      ...where,
      sourceFile: findSource(where.sourceFile, this.sourceFolders) ?? path.normalize(where.sourceFile),
    };
  }

  /** Each replaces any breakpoint at the same location. */
  async add(wanted: WantedBreakpoint[]): Promise<void> {
    const located = wanted.map((one) => ({ ...one, where: this.locate(one.where), stops: 0 }));
    for (const entry of located) {
      // At another stop, the same expression can mean another object.
      const isReplaced = ({ where, data }: Entry): boolean =>
        isSamePlace(where, entry.where) && (!data || !entry.data || data.dataId === entry.data.dataId);
      this.entries = [...this.entries.filter((old) => !isReplaced(old)), entry];
    }
    await this.send(located);
  }

  async remove(ids: number[]): Promise<void> {
    const removed = this.entries.filter(({ id }) => ids.includes(id));
    this.entries = this.entries.filter((entry) => !removed.includes(entry));
    await this.send(removed);
  }

  /** For a run that has ended, whose breakpoints a restart would set again. */
  forget(ids: number[]): void {
    this.entries = this.entries.filter(({ id }) => !ids.includes(id));
  }

  idsAt(where: Where): number[] {
    const located = this.locate(where);
    // The answer to setting it gave the line that it moved to, so either line names it.
    const isThere = ({ where: own, status }: Entry): boolean =>
      isSamePlace(own, located) || ('line' in own && isSamePlace({ ...own, line: status?.line ?? 0 }, located));
    return this.entries.filter(isThere).map(({ id }) => id);
  }

  /** Whether it has found its code here, and could not be set there. */
  hasFailed(id: number): boolean {
    return this.entries.some((entry) => entry.id === id && entry.status?.reason === 'failed');
  }

  idsHitIn({ hitBreakpointIds = [] }: Dap.StoppedEvent['body']): number[] {
    return this.named(hitBreakpointIds).map(({ id }) => id);
  }

  private named(adapterIds: (number | undefined)[]): Entry[] {
    return this.entries.filter(({ status }) => status?.id !== undefined && adapterIds.includes(status.id));
  }

  private async sendData(): Promise<void> {
    for (const entry of this.entries) {
      if (!('expression' in entry.where) || entry.data || entry.status) continue;
      const { dataId, canPersist, description } = await this.client.request('dataBreakpointInfo', {
        name: entry.where.expression,
      });
      if (dataId === null) entry.status = { verified: false, message: description };
      else entry.data = { dataId, canPersist };
    }
    const group = this.entries.filter(({ data }) => data);
    const { breakpoints } = await this.client.request('setDataBreakpoints', {
      breakpoints: group.map(({ data, trigger }) => ({ dataId: data?.dataId ?? '', ...trigger })),
    });
    group.forEach((entry, index) => (entry.status = breakpoints[index]));
  }

  private async send(changed: WantedBreakpoint[]): Promise<void> {
    if (changed.some(({ where }) => 'expression' in where)) await this.sendData();
    for (const file of new Set(changed.filter(({ where }) => !('expression' in where)).map(fileOf))) {
      const group = this.entries.filter(({ where }) =>
        'line' in where
          ? file !== undefined && isSamePath(where.sourceFile, file)
          : file === undefined && 'functionName' in where,
      );
      const lines = group.flatMap(({ where, trigger }) =>
        'line' in where ? [{ line: where.line, column: where.column, ...trigger }] : [],
      );
      const functions = group.flatMap(({ where, trigger }) =>
        'functionName' in where ? [{ name: where.functionName, ...trigger }] : [],
      );
      const { breakpoints } = await (file === undefined
        ? this.client.request('setFunctionBreakpoints', { breakpoints: functions })
        : this.client.request('setBreakpoints', { source: { path: file }, breakpoints: lines }));
      group.forEach((entry, index) => (entry.status = breakpoints[index]));
    }
  }
}
