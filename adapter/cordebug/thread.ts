import { CorObject, interfaceId } from './com';
import { CorEval } from './eval';
import { CorFrame } from './frame';
import { CorValue } from './value';

const thread3 = interfaceId('F8544EC3-5E4E-46c7-8D3E-A52B8405B1F5');
const thread4 = interfaceId('1A1F204B-1C66-4637-823F-3EE6C744A69C');
const Slot = { getId: 4, setDebugState: 7, currentException: 10, createEval: 17, getObject: 18 };
const Thread3Slot = { createStackWalk: 3 };
const Thread4Slot = { hasUnhandledException: 3 };
const WalkSlot = { next: 5, getFrame: 6 };
const atEndOfStack = 0x131324;

export class CorStackWalk extends CorObject {
  private ended = false;

  /** The next frame that has IL, from the innermost outwards. */
  next(): CorFrame | undefined {
    while (!this.ended) {
      const frame = CorFrame.from(this.com.optionalObject(WalkSlot.getFrame));
      const result = this.com.attempt(WalkSlot.next);
      this.ended = result === atEndOfStack || result < 0;
      if (frame) return frame;
    }
    return undefined;
  }
}

export class CorThread extends CorObject {
  /** The operating system's. */
  get id(): number {
    return this.com.number(Slot.getId);
  }

  /** A frozen thread stays where it is when the program is continued. */
  setFrozen(isFrozen: boolean): void {
    this.com.call(Slot.setDebugState, Number(isFrozen));
  }

  createEval(): CorEval {
    return new CorEval(this.com.object(Slot.createEval));
  }

  walk(): CorStackWalk {
    using thread = this.com.as(thread3);
    return new CorStackWalk(thread.object(Thread3Slot.createStackWalk));
  }

  /** The exception being thrown or handled. */
  currentException(): CorValue | undefined {
    const exception = this.com.optionalObject(Slot.currentException);
    return exception && new CorValue(exception);
  }

  get hasUnhandledException(): boolean {
    using thread = this.com.as(thread4);
    return thread.attempt(Thread4Slot.hasUnhandledException) === 0;
  }

  /** A reference to its `System.Threading.Thread`. */
  object(): CorValue {
    return new CorValue(this.com.object(Slot.getObject));
  }
}
