import type { IlOffset } from '../../../metadata/tokens';
import type { Frame } from '../../../target/frame';
import type { Address } from '../../../target/memory';
import type { Target } from '../../../target/target';
import type { Method, NamedType } from '../../../target/types/type';
import { Overlay } from '../../../values/overlay';
import type { Value } from '../../../values/value';
import { slotValues, type VariableHomes, variablesOf } from '../../../values/variables';
import { findObject } from '../find-object';
import type { AsyncCall, AsyncMethod, KeptCall, ResultSink } from '../model';
import type { Continuation, SuspensionPoint } from './continuation';

export class RunningCall implements AsyncCall {
  readonly awaitOffset = undefined;
  readonly awaited = { suppressesThrowing: false };
  readonly customBuilder = undefined;

  constructor(
    private readonly target: Target,
    readonly method: AsyncMethod,
    private readonly frame: Frame,
    /** For a call that has been resumed. */
    private readonly findSink: (() => ResultSink | undefined) | undefined,
  ) {}

  get body(): Method {
    return this.frame.method;
  }

  get address(): Address {
    return this.frame.stackAddress;
  }

  get hasWaited(): boolean {
    return this.findSink !== undefined;
  }

  get sink(): ResultSink | undefined {
    return this.findSink?.();
  }

  findObject(fits: (type: NamedType) => boolean): Value | undefined {
    return findObject(slotValues(new Overlay(this.target), this.frame), fits);
  }

  keep(): KeptCall {
    return { variables: (overlay) => variablesOf(overlay, this.frame), [Symbol.dispose]: () => undefined };
  }
}

export class SuspendedCall implements AsyncCall {
  readonly hasWaited = true;
  readonly customBuilder = undefined;

  constructor(
    private readonly target: Target,
    readonly method: AsyncMethod,
    readonly continuation: Continuation,
    private readonly point: SuspensionPoint,
    readonly awaited: AsyncCall['awaited'],
    private readonly findSink: () => ResultSink | undefined,
  ) {}

  get body(): Method {
    return this.continuation.method(this.point);
  }

  get address(): Address {
    return this.continuation.address;
  }

  get awaitOffset(): IlOffset {
    return this.point.offset;
  }

  get sink(): ResultSink | undefined {
    return this.findSink();
  }

  /** Precompiled code does not say where a continuation has its variables. */
  findObject(fits: (type: NamedType) => boolean): Value | undefined {
    return findObject(this.continuation.words(), fits);
  }

  keep(): KeptCall {
    const kept = this.continuation.keep();
    const homes: VariableHomes = {
      method: this.body,
      sourceOffset: this.point.offset,
      locate: (slot) => kept.current.locate(slot),
      exactType: (slot) => kept.current.exactType(slot),
    };
    return { variables: (overlay) => variablesOf(overlay, homes), [Symbol.dispose]: () => kept[Symbol.dispose]() };
  }
}
