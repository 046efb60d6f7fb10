import { outsideOnly } from '../../../errors/breakpoints';
import type { MethodDef } from '../../../metadata/definitions';
import type { CodeAccess, Extent, FilterCompiler, FilterPlan, Operation } from '../../../platform/hit-filter';
import { bytesAt } from '../../../platform/memory';
import type { Frame } from '../../../target/frame';
import { instructionsOf } from '../../../target/instructions';
import { type Address, offsetAddress } from '../../../target/memory';
import type { Target } from '../../../target/target';
import { noRoom, roomFor, writerAt } from './spare-memory';

export interface FilterTools {
  readonly target: Target;
  readonly compiler: FilterCompiler;
  readonly access: CodeAccess;
}

/** One condition, compiled into the program for one address. The program is synchronized during each method. */
export class HitFilter {
  readonly definition: MethodDef;
  readonly site: Extent;
  /** From the start of the compiled body. */
  readonly offset: number;
  readonly isReturnAddress: boolean;
  readonly code: Extent;
  private readonly jump: Buffer;
  /** What is at the site while the runtime has its breakpoint there, and no other. */
  private readonly ordinary: Buffer;
  private readonly writeSite: (bytes: Buffer) => void;

  /** For a frame that has just hit the breakpoint. It throws why there can be no filter. */
  constructor(
    private readonly tools: FilterTools,
    frame: Frame,
    test: readonly Operation[],
    cell: Address,
    taken: Extent[],
  ) {
    const { access, compiler } = tools;
    const { plan, address, offset, code } = planAt(tools, frame, test);
    this.definition = frame.definition;
    this.site = { start: address, size: plan.length };
    this.offset = offset;
    this.isReturnAddress = plan.isReturnAddress;
    this.ordinary = Buffer.from(code.subarray(offset, offset + plan.length));
    compiler.breakInstruction.copy(this.ordinary);
    if (!this.isUndisturbed) throw outsideOnly('another breakpoint is too near');

    const [placed] = roomFor(plan.size, access.spareNear(address).code, taken).flatMap((start) => {
      const built = plan.assemble(start, cell);
      return built ? { ...built, start } : [];
    });
    if (!placed) throw noRoom();
    this.jump = placed.jump;
    this.code = { start: placed.start, size: plan.size };
    this.writeSite = writerAt(access, address, this.ordinary);
    writerAt(access, placed.start, placed.code);
  }

  /** Whether no other breakpoint lies among the instructions that make way, be it one of the runtime's own. */
  get isUndisturbed(): boolean {
    return bytesAt(this.tools.access.read, this.site.start, this.site.size).equals(this.ordinary);
  }

  /** No thread may be within the site. */
  arm(): void {
    this.writeSite(this.jump);
  }

  disarm(): void {
    this.writeSite(this.ordinary.subarray(0, this.jump.length));
  }
}

function planAt(
  { target, compiler, access }: FilterTools,
  frame: Frame,
  test: readonly Operation[],
): { plan: FilterPlan; address: Address; offset: number; code: Buffer } {
  using body = frame.native().nativeCode();
  const { address: start, size } = body;
  const offset = frame.native().nativeOffset;
  const code = target.process.codeAt(start, size);
  const plan = compiler.plan({ start, code, offset, mayForgeCalls: access.mayForgeCalls }, test);

  // The machine code does not show where a `switch` leads. It is in the order of the IL, though.
  const end = offset + (plan?.length ?? 0);
  const behind = body.stretches().filter((stretch) => stretch.start >= end);
  const following = behind.sort((one, other) => one.start - other.start)[0];
  const limit = following && following.il > frame.offset ? following.il : Infinity;
  const isSwitchedTo = instructionsOf(frame.module, frame.definition).some(({ targets }) =>
    targets?.some((each) => frame.offset < each && each < limit),
  );
  if (!plan || isSwitchedTo) throw outsideOnly("this statement's machine code has no place for a jump");
  return { plan, address: offsetAddress(start, offset), offset, code };
}
