import type { StepperKind } from '../../cordebug/stepper';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Origin } from './origin';
import type { SteppingParts } from './parts';

/** The code that one step may stop in. */
export class StepFilter {
  /** Where the step starts, it may stop too. */
  origin: Origin | undefined;
  /** What a call that the user chose to step into opens: any module until it is entered, and then its own. */
  chosen: Module | 'any' | undefined;

  constructor(private readonly parts: SteppingParts) {}

  canStopIn(module: Module, method: MethodDef): boolean {
    const { userCode, decompiler } = this.parts;
    if (method === this.origin?.definition) return true;
    if (!this.canEnter(module)) return false;
    // Whether it has statements is found out only if the step gets there.
    return decompiler.isPending(module, method)
      ? userCode.admitsSteps(module, method)
      : userCode.isShown(module, method);
  }

  canEnter(module: Module): boolean {
    const { userCode, decompiler, settings } = this.parts;
    if (userCode.isUserModule(module) || module === this.origin?.module) return true;
    if (settings.justMyCode) return false;
    const isChosen = this.chosen === 'any' || this.chosen === module;
    return isChosen ? decompiler.covers(module) : decompiler.coversLibrary(module);
  }

  isShown({ module, definition }: Frame): boolean {
    const isEntry = !this.origin && this.parts.userCode.isShown(module, definition) && !!module.image.entryPoint;
    return isEntry || this.canStopIn(module, definition);
  }

  firstShownOf(frames: Iterable<Frame>): Frame | undefined {
    for (const frame of frames) if (this.isShown(frame)) return frame;
    return undefined;
  }

  /** Whether the runtime's Just My Code stepper stops in it. */
  hasJmcStatus({ module, definition }: Frame): boolean {
    return this.parts.userCode.isDebuggable(module) && this.parts.userCode.isShown(module, definition);
  }

  /** Whether it may stop in libraries that such a stepper passes. Optimized code cannot have Just My Code status. */
  get admitsNonUserCode(): boolean {
    const { target, settings, userCode } = this.parts;
    const isNonUserStop = (module: Module): boolean => !userCode.isDebuggable(module) && this.canEnter(module);
    return !settings.justMyCode && [...target.modules].some(isNonUserStop);
  }

  /** A Just My Code stepper will do if the frame, and all else that the step may stop in, is user code. */
  stepperFor(frame: Frame): StepperKind {
    return this.hasJmcStatus(frame) && !this.admitsNonUserCode ? 'justMyCode' : 'plain';
  }
}
