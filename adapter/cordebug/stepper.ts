import { type Com, CorObject, interfaceId } from './com';

const stepper2 = interfaceId('C5B6E9C3-E7D1-4a8e-873B-7F047F0706F7');
const Slot = {
  deactivate: 4,
  setInterceptMask: 5,
  setUnmappedStopMask: 6,
  step: 7,
  stepRange: 8,
  stepOut: 9,
  setRangeIl: 10,
};
const Stepper2Slot = { setJmc: 3 };

/** CorDebugStepReason, in its order. */
export const stepReasons = ['normal', 'return', 'call', 'filter', 'handler', 'intercept', 'exit'] as const;
export type StepReason = (typeof stepReasons)[number];

export interface IlRange {
  start: number;
  end: number;
}

/**
 * A `justMyCode` stepper passes all code that is not the user's, and stops in user code that such code calls back. An
 * `epilogue` stepper is a plain one that also stops where its method is about to return. The runtime has none that does
 * both.
 */
export type StepperKind = 'plain' | 'justMyCode' | 'epilogue';

const stopAtEpilogue = 0x2;

export class CorStepper extends CorObject {
  /** Takes ownership of both. ICorDebugStepper points at its thread without a reference, also after that has ended. */
  constructor(
    com: Com,
    private readonly thread?: Com,
  ) {
    super(com);
  }

  /** Makes it pass prologues, class constructors and exception filters. */
  configure(kind: StepperKind): void {
    this.com.call(Slot.setInterceptMask, 0);
    this.com.call(Slot.setUnmappedStopMask, kind === 'epilogue' ? stopAtEpilogue : 0);
    if (kind !== 'justMyCode') return;
    using stepper = this.com.as(stepper2);
    stepper.call(Stepper2Slot.setJmc, 1);
  }

  /** Runs until execution is outside all of `ranges`. */
  stepThrough(ranges: readonly IlRange[], intoCalls: boolean): void {
    const words = Uint32Array.from(ranges.flatMap((range) => [range.start, range.end]));
    if (ranges.length === 0) this.com.call(Slot.step, Number(intoCalls));
    else this.com.call(Slot.stepRange, Number(intoCalls), words, ranges.length);
  }

  /** The same for a range of the compiled code, and into calls. */
  stepThroughNative(range: IlRange): void {
    this.com.call(Slot.setRangeIl, 0);
    this.stepThrough([range], true);
  }

  stepOut(): void {
    this.com.call(Slot.stepOut);
  }

  /** Fails quietly when the step is already over. */
  deactivate(): void {
    this.com.attempt(Slot.deactivate);
  }

  override [Symbol.dispose](): void {
    super[Symbol.dispose]();
    this.thread?.[Symbol.dispose]();
  }
}
