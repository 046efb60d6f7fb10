// To pass a breakpoint, a thread runs a copy of the instruction under it, and an operand at a fixed address, such as a
// static, is copied along. From .NET 10 on the copy is made once for each breakpoint (dotnet/runtime pull request
// 117514), so the instruction would see its first value for ever.
//
// The breakpoint cannot be set anew for a new copy: threads that have come to it and not yet said so would lose their
// hits. But the runtime takes the copy of the newest breakpoint at an address. So a second one, whose hits count for
// nothing, is set anew there before each resume.
//
// While threads crowd an address the runtime frees no breakpoint at it, and those would pile up. A crowd soon has a
// thread halted in the copy, though, which gives its place away. From then on the operand is written there.
import type { CorBreakpoint, CorCode } from '../../../cordebug/code';
import { disposableList } from '../../../cordebug/com';
import { attempt } from '../../../errors/failure';
import type { IlOffset } from '../../../metadata/tokens';
import { platform } from '../../../platform';
import type { MachineInstruction } from '../../../platform/processor';
import type { Frame } from '../../../target/frame';
import { type Address, offsetAddress } from '../../../target/memory';
import type { Module } from '../../../target/module';
import { statementAt } from '../../../target/sequence-points';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { EventHandler } from '../event-handler';
import type { ControlParts } from '../parts';

const { processor } = platform;
const { longestInstruction, displacedInstruction } = processor;
const { offset: operandOffset = 0, largest: largestOperand = 0 } = displacedInstruction?.operand ?? {};

/** The address that the instruction here reads or writes, if it is a fixed one. */
function operandOf(target: Target, address: Address): Address | undefined {
  const distance = attempt(() =>
    displacedInstruction?.fixedOperandOf(target.process.codeAt(address, longestInstruction)),
  );
  return distance === undefined ? undefined : offsetAddress(address, distance);
}

/** One instruction with such an operand, for as long as there is a breakpoint on it. */
class OperandCopy implements Disposable {
  /** The identities of the breakpoints that count. */
  readonly breakpoints = new Set<number>();
  /** How many steps may have a breakpoint of the runtime's own here. */
  steps = 0;
  isDue = true;
  private newest: CorBreakpoint | undefined;
  /** Of the operand in the copy that belongs to `newest`. */
  private place: Address | undefined;
  private arrived: Thread[] = [];
  /** Those that were waiting here when `newest` was set, and have hit no breakpoint since. */
  private released = new Set<Thread>();

  constructor(
    private readonly target: Target,
    readonly module: Module,
    private readonly code: CorCode,
    private readonly address: Address,
    private readonly operand: Address,
  ) {}

  hit(thread: Thread, identity: number): void {
    this.isDue = true;
    if (!this.arrived.includes(thread)) this.arrived.push(thread);
    if (identity === this.newest?.identity || this.breakpoints.has(identity)) return;
    this.breakpoints.add(identity);
    // That one may be newer.
    this.place = undefined;
    this.released.clear();
  }

  movedOn(thread: Thread): void {
    this.released.delete(thread);
  }

  refresh(): void {
    const { live, memory } = this.target;
    this.place ??= this.findPlace();
    this.released = new Set(this.arrived.splice(0));
    const { place } = this;
    const operand = place && attempt(() => memory.read(this.operand, largestOperand));
    if (place && operand) live.controller.writeMemory(place, operand);
    else if (this.newest) this.newest.renew();
    else this.newest = this.code.createBreakpoint(this.address - this.code.address);
  }

  [Symbol.dispose](): void {
    this.newest?.deactivate();
    this.newest?.[Symbol.dispose]();
    this.code[Symbol.dispose]();
  }

  private findPlace(): Address | undefined {
    const { target } = this;
    for (const thread of this.released) {
      const registers = attempt(() => target.process.registersOf(thread.id));
      if (!registers?.isSingleStepping || !this.isCopiedAt(registers.instruction)) continue;
      const place = operandOf(target, registers.instruction);
      if (place === offsetAddress(registers.instruction, operandOffset)) return place;
    }
    return undefined;
  }

  private isCopiedAt(copy: Address): boolean {
    const original = this.target.process.codeAt(this.address, longestInstruction);
    const bytes = attempt(() => this.target.process.codeAt(copy, longestInstruction));
    return bytes !== undefined && displacedInstruction?.isCopyOf(original, bytes) === true;
  }
}

export class OperandCopies implements EventHandler {
  private readonly copies = new Map<Address, OperandCopy>();
  /** By the address of each instruction that has been looked at. */
  private readonly operands = new Map<Address, Address | undefined>();
  /** By the address of a compiled body: the offsets of such instructions that follow a call. */
  private readonly afterCalls = new Map<Address, number[]>();

  constructor(private readonly parts: ControlParts) {}

  /**
   * For a stepper that starts from this frame. The runtime gives it breakpoints of its own behind the statement's calls
   * and in the caller, which a recursion or another thread passes without a word. Ours at the same places make them
   * heard.
   */
  duringStep(thread: Thread, frame: Frame): Disposable {
    const watches = disposableList<Disposable>([]);
    if (!this.isNeeded) return watches;
    const watch = (at: Frame, isMeant: (code: CorCode, offset: number) => boolean): void => {
      using code = at.native().nativeCode();
      for (const offset of this.offsetsAfterCalls(code).filter((each) => isMeant(code, each))) {
        const copy = this.copyAt(offsetAddress(code.address, offset), () => at);
        if (!copy) continue;
        copy.steps++;
        watches.push({ [Symbol.dispose]: () => void copy.steps-- });
      }
    };
    watch(frame, (code, offset) => {
      const call = code.ilOffsetAt(code.address + offset - 1);
      return call === undefined || statementAt(frame.points, call as IlOffset) === frame.statement;
    });
    const [caller] = thread.callersOf(frame);
    if (caller) watch(caller, (_, offset) => offset === caller.native().nativeOffset);
    return watches;
  }

  breakpointHit(thread: Thread, identity: number): void {
    if (!this.isNeeded) return;
    for (const copy of this.copies.values()) copy.movedOn(thread);
    attempt(() => this.copyAt(this.parts.target.process.registersOf(thread.id).instruction, () => thread.top))?.hit(
      thread,
      identity,
    );
  }

  /** The user may change a static, or move a thread onto a breakpoint. */
  stopped(): void {
    for (const copy of this.copies.values()) copy.isDue = true;
  }

  resuming(): void {
    const { control, boundBreakpoints } = this.parts;
    const isUnused = ({ steps, breakpoints }: OperandCopy): boolean =>
      steps === 0 && ![...breakpoints].some((identity) => boundBreakpoints.has(identity));
    if (![...this.copies.values()].some((copy) => copy.isDue || isUnused(copy))) return;
    control.unblock();
    this.remove(isUnused);
    for (const copy of this.copies.values()) {
      if (copy.isDue) attempt(() => copy.refresh());
      // The threads that wait at it stay there during a func-eval, which may change the operand.
      copy.isDue &&= control.kind === 'evaluating';
    }
  }

  moduleUnloading(module: Module): void {
    this.remove((copy) => copy.module === module);
    this.operands.clear();
    this.afterCalls.clear();
  }

  detaching(): void {
    this.remove(() => true);
  }

  private get isNeeded(): boolean {
    return this.parts.target.profile.assumes('staleOperands');
  }

  private copyAt(address: Address, frameThere: () => Frame | undefined): OperandCopy | undefined {
    const { target } = this.parts;
    if (!this.operands.has(address)) this.operands.set(address, operandOf(target, address));
    const operand = this.operands.get(address);
    const frame = operand === undefined || this.copies.has(address) ? undefined : frameThere();
    if (frame && operand !== undefined) {
      this.copies.set(address, new OperandCopy(target, frame.module, frame.native().nativeCode(), address, operand));
    }
    return this.copies.get(address);
  }

  private offsetsAfterCalls(code: CorCode): number[] {
    const { address } = code;
    let offsets = this.afterCalls.get(address);
    if (!offsets) {
      const instructions = attempt(() => processor.decode(this.parts.target.process.codeAt(address, code.size))) ?? [];
      // The stepper looks past a call that follows at once.
      const isMeant = (next?: MachineInstruction): boolean => next?.fixedOperand !== undefined && !next.isCall;
      offsets = instructions
        .filter(({ isCall }, index) => isCall && isMeant(instructions[index + 1]))
        .map(({ next }) => next);
      this.afterCalls.set(address, offsets);
    }
    return offsets;
  }

  private remove(isMeant: (copy: OperandCopy) => boolean): void {
    for (const [address, copy] of this.copies) {
      if (!isMeant(copy)) continue;
      copy[Symbol.dispose]();
      this.copies.delete(address);
    }
  }
}
