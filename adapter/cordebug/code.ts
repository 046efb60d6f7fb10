import type { Address } from '../platform/memory';
import { CorObject, interfaceId } from './com';

const function2 = interfaceId('EF0C490B-94C3-4e4d-B629-DDC134C532D8');
const function5 = interfaceId('9D4DAB7B-3401-4F37-BD08-CA09F3FDF10F');
const code3 = interfaceId('D13D3E88-E1F2-4020-AA1D-3D162DCBE966');
const FunctionSlot = { getModule: 3, getToken: 5, getIlCode: 6, getNativeCode: 7 };
const Function2Slot = { setJmcStatus: 3, getVersion: 6 };
const Function5Slot = { disableOptimizations: 3 };
const CodeSlot = { getAddress: 5, getSize: 6, createBreakpoint: 7, ilToNativeMapping: 10 };
const Code3Slot = { returnValueLiveOffsets: 3 };
const BreakpointSlot = { activate: 3 };

/** In place of an IL offset. */
const epilogueMark = -3;
const prologueMark = -2;

interface Stretch {
  il: number;
  start: number;
  end: number;
}

export class CorBreakpoint extends CorObject {
  /** Fails quietly when the module or the program is gone, as the breakpoint then is too. */
  deactivate(): void {
    this.com.attempt(BreakpointSlot.activate, 0);
  }

  /** Has the runtime take it out of the code and put it in again. */
  renew(): void {
    this.deactivate();
    this.com.attempt(BreakpointSlot.activate, 1);
  }
}

/** A method's IL, or one compiled body of it. Offsets count in whichever it is. */
export class CorCode extends CorObject {
  get address(): Address {
    return this.com.addressFrom(CodeSlot.getAddress);
  }

  get size(): number {
    return this.com.number(CodeSlot.getSize);
  }

  contains(address: Address): boolean {
    const offset = address - this.address;
    return offset >= 0 && offset < this.size;
  }

  /** The breakpoint is active from the start. */
  createBreakpoint(offset: number): CorBreakpoint {
    return new CorBreakpoint(this.com.object(CodeSlot.createBreakpoint, offset));
  }

  /** For a compiled body. Nothing for an address outside it, or in its prologue or epilogue. */
  ilOffsetAt(address: number): number | undefined {
    const offset = address - this.address;
    return this.stretches().find(({ start, end }) => start <= offset && offset < end)?.il;
  }

  /** For a compiled body: the native offset at which the method's own prologue is over. */
  get bodyStart(): number {
    return this.stretches().reduce((first, { start }) => Math.min(first, start), Infinity);
  }

  /** The native offsets at which the result of the call at this IL offset can be read. */
  returnValueOffsets(callOffset: number): number[] {
    using code = this.com.as(code3);
    return [...code.list(Code3Slot.returnValueLiveOffsets, 1, callOffset)];
  }

  /** The ranges of native code that map to an IL offset. */
  stretches(): Stretch[] {
    return this.mapping().filter(({ il }) => il >= 0);
  }

  /** The native offsets at which the body, or one of its handlers, starts to return. */
  epilogues(): number[] {
    return this.mapping().flatMap(({ il, start }) => (il === epilogueMark ? start : []));
  }

  /** For a compiled body: the native offset of its first catch, filter or finally block. They follow all the rest. */
  get handlersStart(): number {
    const { bodyStart } = this;
    const starts = this.mapping().flatMap(({ il, start }) => (il === prologueMark && start > bodyStart ? start : []));
    return Math.min(...starts);
  }

  private mapping(): Stretch[] {
    const map = new Int32Array(this.com.list(CodeSlot.ilToNativeMapping, 3));
    const stretches = [];
    for (let index = 0; index < map.length; index += 3) {
      const [il = -1, start = 0, end = 0] = map.subarray(index, index + 3);
      stretches.push({ il, start, end });
    }
    return stretches;
  }
}

export class CorFunction extends CorObject {
  get token(): number {
    return this.com.number(FunctionSlot.getToken);
  }

  get moduleIdentity(): number {
    using module = this.com.object(FunctionSlot.getModule);
    return module.pointer;
  }

  /** The generation of its module in which it got this body. */
  get version(): number {
    using versioned = this.com.as(function2);
    return versioned.number(Function2Slot.getVersion);
  }

  il(): CorCode {
    return new CorCode(this.com.object(FunctionSlot.getIlCode));
  }

  /** Fails for a method that has never been prepared to run. */
  nativeCode(): CorCode {
    return new CorCode(this.com.object(FunctionSlot.getNativeCode));
  }

  /** From its next call on it runs as compiled for debugging, and so do the methods that have inlined it. */
  disableOptimizations(): void {
    using deoptimizable = this.com.as(function5);
    deoptimizable.call(Function5Slot.disableOptimizations);
  }

  setJmcStatus(isUserCode: boolean): void {
    using markable = this.com.as(function2);
    markable.call(Function2Slot.setJmcStatus, Number(isUserCode));
  }
}
