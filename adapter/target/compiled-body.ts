import type { CorCode } from '../cordebug/code';
import type { CorProcess } from '../cordebug/process';
import { type VariableHome, variableHomes } from '../cordebug/variable-homes';
import { platform } from '../platform';
import type { PrologueEffects } from '../platform/processor';
import type { Address } from './memory';

/** The code that the runtime has made of a method, for one tier or instantiation, and where it keeps its variables. */
export class CompiledBody {
  /** Whether each variable has one place in the frame and is read from there every time, as in the first tier. */
  readonly isUnoptimized: boolean;
  private readonly address: Address;
  private readonly homes: readonly VariableHome[];
  /** No later than the prologue's end, which nothing states: optimized code may have no IL for its first instructions. */
  private readonly prologueLimit: number;

  constructor(
    private readonly process: CorProcess,
    code: CorCode,
    variableCount: number,
  ) {
    // The runtime lists no homes until it has been asked for this.
    const { bodyStart } = code;
    this.address = code.address;
    this.homes = variableHomes(code, process.profile);
    this.prologueLimit = this.homes.reduce((limit, { start, end }) => Math.min(limit, start || end), bodyStart);
    const inBody = this.homes.filter(({ start, variable }) => start > 0 && variable >= 0);
    this.isUnoptimized =
      inBody.length === variableCount &&
      new Set(inBody.map(({ variable }) => variable)).size === variableCount &&
      inBody.every(
        ({ start, end, storage }) =>
          storage?.kind === 'stack' && storage.base === 'frame' && start <= bodyStart && end === inBody[0]?.end,
      );
  }

  /**
   * The home that has the variable's value at this offset. Inside a call, which is to return there, it is one that has
   * it on both sides: the next instruction's may wait for the call's result, and the last one's may be used up.
   */
  liveHome(variable: number, offset: number, isInCall: boolean): VariableHome | undefined {
    return this.homes.find((home) => {
      if (home.variable !== variable || this.isOfPrologue(home) || offset < this.prologueLimit) return false;
      if (this.isUnoptimized) return offset <= home.end;
      return (isInCall ? home.start < offset : home.start <= offset) && offset < home.end;
    });
  }

  /** Where an argument was passed, while the prologue runs and just after it, with what that has done so far. */
  passedHome(variable: number, offset: number): { home: VariableHome; effects: PrologueEffects } | undefined {
    const home = this.homes.find((each) => each.variable === variable && each.start === 0);
    if (!home || offset > this.prologueLimit || !this.process.profile.assumes('jitConventions')) return undefined;
    const code = Buffer.alloc(Math.max(offset, platform.processor.longestInstruction));
    this.process.readMemory(this.address, code);
    const effects = platform.processor.prologueEffects(code, offset, this.process.profile);
    return effects && { home, effects };
  }

  /** The JIT joins the prologue's home to the body's first where they are the same place. */
  private isOfPrologue({ start, end }: VariableHome): boolean {
    return start === 0 && end <= this.prologueLimit;
  }
}
