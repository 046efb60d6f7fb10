// The variables of optimized code. ICorDebug's own access to them crashes on a floating-point argument, swaps the
// halves of a struct in two registers, and reads a home past the end of its live range, when it holds another value.
import type { CorCode } from '../cordebug/code';
import type { CorProcess } from '../cordebug/process';
import { type Storage, variableHomes } from '../cordebug/variable-homes';
import { attempt } from '../errors/failure';
import { optimizedAway } from '../errors/values';
import { variableOf } from '../metadata/instructions';
import { platform } from '../platform';
import { isSameRegister, type Register, type RegisterPart, type Registers } from '../platform/processor';
import { hasLoop } from './call-sites';
import { CompiledBody } from './compiled-body';
import type { Frame } from './frame';
import type { Slot } from './frame-slots';
import { instructionsOf } from './instructions';
import {
  type Address,
  addressBytes,
  addressIn,
  type Location,
  type Memory,
  offsetAddress,
  pointerSize,
} from './memory';
import { addressSlots } from './types/address-slots';
import { instanceFields, isComposite } from './types/fields';
import type { Layouts } from './types/layouts';
import type { Type } from './types/type';

interface Whereabouts {
  body: CompiledBody;
  storage: Storage;
  registers: Registers;
  /** How far the prologue has lowered the stack pointer from the one that the home's offset is relative to. */
  pushed: number;
  /** By the prologue so far. */
  overwritten: readonly Register[];
  /** Whether the variable is live there. Only then does the collector update a reference in it. */
  isLive: boolean;
}

const largestFrame = 2 ** 20;

const survivesCalls = (register: Register): boolean => platform.callingConvention.isCalleeSaved(register);

const isAmong = (registers: readonly Register[], one: Register): boolean =>
  registers.some((other) => isSameRegister(other, one));

const argumentCount = ({ definition }: Frame): number =>
  definition.signature.parameters.length + (definition.isStatic ? 0 : 1);

const variableCount = (frame: Frame): number =>
  argumentCount(frame) + (frame.module.image.methodBody(frame.definition)?.locals.length ?? 0);

/** Whether the method does nothing to the slot but read it and its fields. */
function isOnlyRead({ module, definition }: Frame, { kind, index }: Slot): boolean {
  const mayChange = instructionsOf(module, definition).some(
    (instruction, at, all) =>
      /^(starg|ldarga)/.test(instruction.name) && variableOf(instruction) === index && all[at + 1]?.name !== 'ldfld',
  );
  return kind === 'argument' && !mayChange;
}

function firstPrimitiveIn(type: Type): Type {
  const [first] = isComposite(type) ? instanceFields(type) : [];
  return first ? firstPrimitiveIn(first.type) : type;
}

export class OptimizedVariables {
  private readonly bodies = new Map<Address, CompiledBody>();
  private readonly read = (address: Address, size: number): Buffer => this.memory.read(address, size);

  constructor(
    private readonly process: CorProcess,
    private readonly memory: Memory,
    private readonly layouts: Layouts,
  ) {}

  /**
   * For optimized code this gives a read-only copy. The JIT may have the variable in a register too, or have drawn
   * conclusions from its value, such as that an index needs no check. A write to the home would take effect only in
   * part.
   */
  locate(frame: Frame, slot: Slot, type: Type): Location {
    const found = this.find(frame, slot);
    if (!found) throw optimizedAway();
    const { body, storage, registers, pushed, isLive } = found;
    const mayHaveMoved = (): boolean => addressSlots(this.layouts, type).some(({ kind }) => kind !== 'pointer');
    if (!isLive && frame.epoch !== this.memory.epoch && mayHaveMoved()) throw optimizedAway();
    const size = this.layouts.sizeOf(type);
    const isIndirect =
      slot.kind === 'argument' && isComposite(type) && platform.callingConvention.isPassedByAddress?.(size);
    if (isIndirect && isLive && (storage.kind === 'stack' || !isOnlyRead(frame, slot))) throw optimizedAway();
    const copyAt = (start: Address): Location => ({ bytes: Buffer.from(this.memory.read(start, size)) });
    if (storage.kind === 'registers') {
      const [first] = storage.registers;
      if (!isIndirect) return { bytes: this.fromRegisters(storage.registers, found, type) };
      if (first?.bank !== 'integer') throw optimizedAway();
      return copyAt(registers.addressIn(first));
    }
    const base = storage.base === 'frame' ? registers.framePointer : registers.stackPointer;
    const address = offsetAddress(base, pushed + storage.offset);
    if (isIndirect) return copyAt(addressIn(this.memory.read(address, pointerSize)));
    if (isLive && body.isUnoptimized) return { address };
    // The JIT promotes a struct's busiest fields to registers, but goes on reporting the stack home, where they are
    // stale.
    if (isLive && isComposite(type) && !isOnlyRead(frame, slot)) throw optimizedAway();
    return copyAt(address);
  }

  /**
   * For code that is not optimized. Shared generic code may begin by looking up a type, and the live ranges of the
   * arguments start only after that. The prologue has put them into their homes all the same.
   */
  locateEarly(frame: Frame, { index }: Slot, type: Type): Location {
    using code = frame.native().nativeCode();
    const { nativeOffset, registers } = frame.native();
    const homes = variableHomes(code, this.process.profile);
    const storage = homes.find(({ variable, start }) => variable === index && start > nativeOffset)?.storage;
    const size = isComposite(type) ? this.layouts.sizeOf(type) : pointerSize;
    const mayBeIndirect = platform.callingConvention.isPassedByAddress?.(size) ?? size > 2 * pointerSize;
    const isInFrame = storage?.kind === 'stack' && storage.base === 'frame';
    if (!isInFrame || mayBeIndirect || nativeOffset < code.bodyStart) throw optimizedAway();
    return { address: offsetAddress(registers.framePointer, storage.offset) };
  }

  /** Whether ICorDebug can be asked for the slot without a crash or a wrong value. */
  isSafeForRuntime(frame: Frame, slot: Slot): boolean {
    const { storage, isLive = false } = this.find(frame, slot) ?? {};
    if (storage?.kind !== 'registers') return isLive;
    return storage.registers.length === 1 && storage.registers[0]?.bank === 'integer';
  }

  /** Whether the frame runs code that the JIT has yet to optimize. Without variables there is no telling. */
  isFirstTier(frame: Frame): boolean {
    using code = frame.native().nativeCode();
    return variableCount(frame) > 0 && this.bodyOf(frame, code).isUnoptimized;
  }

  /** To be called when a module unloads, as other code may come to lie where its was. */
  forget(): void {
    this.bodies.clear();
  }

  private find(frame: Frame, { kind, index }: Slot): Whereabouts | undefined {
    const native = frame.native();
    using code = native.nativeCode();
    const body = this.bodyOf(frame, code);
    const { nativeOffset, registers } = native;
    const variable = kind === 'argument' ? index : argumentCount(frame) + index;
    const isInCall = this.isInCall(frame, registers);
    const live = body.liveHome(variable, nativeOffset, isInCall)?.storage;
    if (live) {
      const isLost =
        live.kind === 'registers'
          ? live.registers.some((each) => !registers.bytesOf(each)) ||
            (isInCall && (!live.registers.every(survivesCalls) || this.isInNativeCall(registers)))
          : live.base === 'entry';
      return isLost ? undefined : { body, storage: live, registers, pushed: 0, overwritten: [], isLive: true };
    }
    const passed = isInCall ? undefined : body.passedHome(variable, nativeOffset);
    const storage = passed?.home.storage;
    if (!storage) return undefined;
    const { pushed, overwritten } = passed.effects;
    const isIntact =
      storage.kind === 'stack'
        ? storage.base === 'entry'
        : !storage.registers.some((each) => isAmong(overwritten, each));
    return isIntact ? { body, storage, registers, pushed, overwritten, isLive: false } : undefined;
  }

  /** The innermost frame too can be in a call: to native code, or to the runtime, as for a `throw`. */
  private isInCall({ depth, threadId }: Frame, registers: Registers): boolean {
    if (depth > 0 || attempt(() => this.process.registersOf(threadId))?.instruction !== registers.instruction)
      return true;
    return platform.processor.mayBeInCall(registers, this.read);
  }

  /**
   * The runtime does not unwind native code, and so has none of the registers of a frame that is in a P/Invoke. Such a
   * frame has an InlinedCallFrame among its locals, with its stack pointer and return address side by side.
   */
  private isInNativeCall(registers: Registers): boolean {
    const { instruction, stackPointer } = registers;
    const size = platform.processor.endOfLocals(registers, this.read) - stackPointer;
    const note = Buffer.concat([addressBytes(stackPointer), addressBytes(instruction)]);
    return (
      size > 0 && size < largestFrame && (attempt(() => this.memory.read(stackPointer, size).includes(note)) ?? false)
    );
  }

  private partsOf(homes: readonly Register[], type: Type, isLive: boolean): RegisterPart[] {
    const { callingConvention } = platform;
    const [first] = homes;
    const isAsPassed = !isLive || homes.length > 1;
    if (!first || !isAsPassed || !isComposite(type) || !callingConvention.structArgumentParts)
      return homes.map((register) => ({ register, size: homes.length > 1 ? pointerSize : Infinity }));
    const field = firstPrimitiveIn(type);
    const isFloat = field.kind === 'named' && (field.primitive === 'float' || field.primitive === 'double');
    const floatSize = isFloat ? this.layouts.sizeOf(field) : undefined;
    return callingConvention.structArgumentParts(first, this.layouts.sizeOf(type), floatSize);
  }

  private fromRegisters(
    homes: readonly Register[],
    { registers, overwritten, isLive }: Whereabouts,
    type: Type,
  ): Buffer {
    const parts = this.partsOf(homes, type, isLive);
    if (parts.some(({ register }) => isAmong(overwritten, register))) throw optimizedAway();
    const bytes = Buffer.concat(
      parts.flatMap(({ register, size }) => registers.bytesOf(register)?.subarray(0, size) ?? []),
    );
    const size = this.layouts.sizeOf(type);
    if (bytes.length < size) throw optimizedAway();
    return bytes.subarray(0, size);
  }

  private bodyOf(frame: Frame, code: CorCode): CompiledBody {
    let body = this.bodies.get(code.address);
    if (!body) {
      body = new CompiledBody(this.process, code, variableCount(frame), hasLoop(frame));
      this.bodies.set(code.address, body);
    }
    return body;
  }
}
