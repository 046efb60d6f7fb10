import type { Engine } from '../engine/engine';

const lookMs = 40;

/**
 * Keeps V8's optimizing compiler off while the user steps. A step runs a little of each of some 800 functions, so to
 * optimize them costs more than it saves. Work that goes on for long does need it.
 */
export class Optimizing {
  private isOn = true;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly allow: (isAllowed: boolean) => void,
    /** The id of the call that the engine is working on. */
    private readonly current: () => number | undefined,
  ) {}

  noteCall(method: keyof Engine): void {
    if (method === 'step' || method === 'continue') this.turn(method === 'continue');
    if (!this.isOn && !this.timer) this.watch();
  }

  private watch(): void {
    const seen = this.current();
    const look = (): void => {
      if (this.current() === seen) this.turn(true);
      this.watch();
    };
    this.timer = seen === undefined || this.isOn ? undefined : setTimeout(look, lookMs).unref();
  }

  private turn(isOn: boolean): void {
    if (isOn !== this.isOn) this.allow(isOn);
    this.isOn = isOn;
  }
}
