import { disposeAll } from '../../../cordebug/com';
import type { MethodDef } from '../../../metadata/definitions';
import type { IlOffset } from '../../../metadata/tokens';
import { callsIn } from '../../../target/call-sites';
import type { Frame } from '../../../target/frame';
import { handlersOf, instructionsOf } from '../../../target/instructions';
import type { Module } from '../../../target/module';
import type { Thread } from '../../../target/thread';
import { siteIn } from '../../control/bound-breakpoints';
import type { StopReason } from '../../messages/events';
import type { AsyncEvent, AsyncMethod, AsyncReport, AsyncWatch, WatchParts } from '../model';
import type { CallIdentity } from './call-identity';

/** The hidden code that hands the result, or the exception, to whoever awaits. It lies beyond the user's own code. */
export function completions(module: Module, moveNext: MethodDef): [IlOffset, AsyncEvent][] {
  const start = handlersOf(module, moveNext).at(-1)?.handlerStart;
  if (start === undefined) return [];
  const instructions = instructionsOf(module, moveNext);
  return callsIn(module, moveNext, { start, end: Infinity }).flatMap(({ name, offset }): [IlOffset, AsyncEvent][] => {
    const event = name === 'SetResult' ? 'returns' : name === 'SetException' ? 'throws' : undefined;
    // A breakpoint needs an empty stack, and that is where the code starts to load the builder.
    const load = instructions.findLast(
      (instruction, index) => instruction.offset < offset && instructions[index + 1]?.name === 'ldflda',
    );
    return event && load ? [[load.offset, event]] : [];
  });
}

/** The symbols list where a state machine suspends and resumes. */
function sitesIn(module: Module, moveNext: MethodDef): Map<IlOffset, AsyncEvent> {
  const awaits = module.debugInfoOf(moveNext).asyncInfo(moveNext.token)?.awaits ?? [];
  return new Map([
    ...awaits.map(({ yieldOffset }) => [yieldOffset, 'yields'] as const),
    ...awaits.map(({ resumeOffset }) => [resumeOffset, 'resumes'] as const),
    ...completions(module, moveNext),
  ]);
}

export class MachineWatch implements AsyncWatch {
  private body: MethodDef;
  private sites: Map<IlOffset, AsyncEvent>;
  private breakpoints: Disposable[] = [];
  /** The thread that runs the call, while one does. */
  private threadId: number | undefined;

  constructor(
    private readonly parts: WatchParts,
    readonly method: AsyncMethod,
    private readonly identity: CallIdentity,
    private readonly report: AsyncReport,
  ) {
    this.body = method.body;
    this.sites = sitesIn(method.module, method.body);
  }

  isRunBy(frame: Frame): boolean | undefined {
    return this.identity.isRunBy(frame);
  }

  /** A state machine is resumed for an exception too, and its own catch then ends it. */
  isAmong(): boolean {
    return false;
  }

  unwoundBy(): undefined {
    return undefined;
  }

  eventAt({ offset, mapping }: Frame): AsyncEvent | undefined {
    return mapping === 'epilogue' ? undefined : this.sites.get(offset);
  }

  whileRunningIn({ threadId }: Frame): void {
    if (this.threadId !== threadId) this.bind(threadId);
  }

  whileSuspended(): (() => void) | undefined {
    this.threadId = undefined;
    this.renew();
    return this.identity.awaitsBox ? () => this.identity.settle() : undefined;
  }

  renew(): void {
    if (this.threadId !== undefined) return;
    const { module } = this.method;
    const latest = module.metadata.method(this.body.token);
    if (latest !== this.body) [this.body, this.sites] = [latest, sitesIn(module, latest)];
    this.bind(undefined);
  }

  [Symbol.dispose](): void {
    disposeAll(this.breakpoints.splice(0));
    this.identity[Symbol.dispose]();
  }

  private bind(threadId: number | undefined): void {
    this.threadId = threadId;
    const old = this.breakpoints;
    this.breakpoints = [...this.sites]
      .filter(([, event]) => (event === 'resumes') === (threadId === undefined))
      .map(([offset, event]) =>
        this.parts.boundBreakpoints.bind(siteIn(this.method.module, this.body, offset), {
          onHit: (thread) => this.onHit(event, thread),
        }),
      );
    disposeAll(old);
  }

  private onHit(event: AsyncEvent, thread: Thread): StopReason | undefined {
    if (this.threadId !== undefined && thread.id !== this.threadId) return undefined;
    const frame = thread.top;
    // Where optimized code hides which call this is, a stop in the wrong one is better than a step that runs away.
    return frame && this.identity.isRunBy(frame) !== false ? this.report(event, thread, frame) : undefined;
  }
}
