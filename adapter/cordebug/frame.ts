import { HResult, RuntimeRefusal } from '../errors/runtime';
import { platform } from '../platform';
import type { Address } from '../platform/memory';
import type { Registers } from '../platform/processor';
import { CorCode, CorFunction } from './code';
import { check, type Com, CorObject, interfaceId } from './com';
import { CorStepper } from './stepper';
import { type CorType, typeList } from './type';
import { CorValue } from './value';

const ilFrame = interfaceId('03E26311-4F76-11d3-88C6-006097945418');
const ilFrame2 = interfaceId('5D88A994-6C30-479b-890F-BCEF88B129A5');
const ilFrame3 = interfaceId('9A9E2ED6-04DF-4FE0-BB50-CAB64126AD24');
const nativeFrame = interfaceId('03E26314-4F76-11d3-88C6-006097945418');
const nativeFrame2 = interfaceId('35389FF1-3684-4c55-A2EE-210F26C60E5E');
const Slot = {
  getCode: 4,
  getFunction: 5,
  stackRange: 7,
  createStepper: 10,
  getIp: 11,
  setIp: 12,
  getLocal: 14,
  getArgument: 16,
  canSetIp: 19,
};
const NativeSlot = { registerSet: 13, memoryValue: 16 };
const RegisterSetSlot = { threadContext: 6 };
const Native2Slot = { isChild: 3, isMatchingParent: 4 };
const Frame2Slot = { remap: 3, typeParameters: 4 };
const Frame3Slot = { returnValue: 3 };

/** How well the native position maps to IL. */
export type Mapping = 'exact' | 'approximate' | 'prologue' | 'epilogue' | 'none';
const mappings: Record<number, Mapping> = { 0x1: 'prologue', 0x2: 'epilogue', 0x10: 'exact', 0x20: 'approximate' };

const failureBit = 0x80000000;

/** The frame of a method that has IL. It is neutered once the program has run. */
export class CorFrame extends CorObject {
  /** Takes ownership of `frame`. Stubs and native transitions give nothing. */
  static from(frame: Com | undefined): CorFrame | undefined {
    using any = frame;
    const il = any?.tryAs(ilFrame);
    return il && new CorFrame(il);
  }

  /**
   * The IL frame points at its native frame without a reference, and would use it after it is freed. This keeps it
   * alive.
   */
  private readonly owner = this.com.tryAs(nativeFrame);
  private knownAsChild: boolean | undefined;

  override [Symbol.dispose](): void {
    super[Symbol.dispose]();
    this.owner?.[Symbol.dispose]();
  }

  get position(): { offset: number; mapping: Mapping } {
    const offset = new Uint32Array(1);
    const mapping = this.com.number(Slot.getIp, offset);
    return { offset: offset[0] ?? 0, mapping: mappings[mapping] ?? 'none' };
  }

  /** The frame's place on the stack: it stays the same during a call, and is higher for the callers. Its locals lie above. */
  get stackAddress(): Address {
    const [start, end] = [new BigUint64Array(1), new BigUint64Array(1)];
    const result = this.com.attempt(Slot.stackRange, start, end);
    // The library tells the range only of a live program.
    if (result >>> 0 === HResult.notImplemented) return this.registers.stackPointer;
    check(result);
    return platform.processor.frameAddress(Number(start[0]) as Address, Number(end[0]) as Address);
  }

  /** In its compiled body. For a caller, that is where the call returns to. */
  get nativeOffset(): number {
    using native = this.com.as(nativeFrame);
    return native.number(Slot.getIp);
  }

  /** For a caller, only the callee-saved registers have their values. */
  get registers(): Registers {
    using native = this.com.as(nativeFrame);
    using registers = native.object(NativeSlot.registerSet);
    return platform.processor.readRegisters((context) =>
      registers.call(RegisterSetSlot.threadContext, context.length, context),
    );
  }

  /** A catch or finally block runs in a funclet's frame, which is the child of its method's frame further out. */
  get isChild(): boolean {
    if (this.knownAsChild !== undefined) return this.knownAsChild;
    using native = this.com.as(nativeFrame2);
    return (this.knownAsChild = native.flag(Native2Slot.isChild));
  }

  isChildOf(outer: CorFrame): boolean {
    using native = this.com.as(nativeFrame2);
    using parent = outer.com.as(nativeFrame2);
    return native.flag(Native2Slot.isMatchingParent, parent.pointer);
  }

  function(): CorFunction {
    return new CorFunction(this.com.object(Slot.getFunction));
  }

  /** For the frame of a suspended call, this is the compiled body. For any other it is the IL. */
  code(): CorCode {
    return new CorCode(this.com.object(Slot.getCode));
  }

  nativeCode(): CorCode {
    using native = this.com.as(nativeFrame);
    return new CorCode(native.object(Slot.getCode));
  }

  /** Those of its class, then its own. */
  typeArguments(): CorType[] & Disposable {
    using generic = this.com.as(ilFrame2);
    return typeList(generic.objects(Frame2Slot.typeParameters));
  }

  /** `this` is argument 0 of an instance method. */
  argument(index: number): CorValue {
    return new CorValue(this.com.object(Slot.getArgument, index));
  }

  local(slot: number): CorValue {
    return new CorValue(this.com.object(Slot.getLocal, slot));
  }

  /** Any place in the program's memory, as a primitive or an `object` by this element type. It need not be a local. */
  valueAt(address: Address, kind: number): CorValue {
    using native = this.com.as(nativeFrame);
    return new CorValue(native.object(NativeSlot.memoryValue, address, 1, Uint8Array.of(kind)));
  }

  /** Works only at one of the code's `returnValueOffsets` for this call. */
  returnValue(callOffset: number): CorValue {
    using frame = this.com.as(ilFrame3);
    return new CorValue(frame.object(Frame3Slot.returnValue, callOffset));
  }

  createStepper(thread: CorObject): CorStepper {
    return new CorStepper(this.com.object(Slot.createStepper), thread.com.share());
  }

  /** Throws the reason unless the jump is safe. The runtime's warnings mean that it may corrupt the program. */
  checkJump(offset: number): void {
    const result = this.com.attempt(Slot.canSetIp, offset);
    if (result !== 0) throw new RuntimeRefusal(result > 0 ? result | failureBit : result);
  }

  /** Has the call go on in the latest version of its method. Works only while the runtime offers that. */
  remap(offset: number): void {
    using editable = this.com.as(ilFrame2);
    editable.call(Frame2Slot.remap, offset);
  }

  jump(offset: number): void {
    this.checkJump(offset);
    this.com.call(Slot.setIp, offset);
  }
}
