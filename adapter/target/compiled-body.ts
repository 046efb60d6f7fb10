import type { CorCode } from '../cordebug/code';
import type { CorProcess } from '../cordebug/process';
import { type VariableHome, variableHomes } from '../cordebug/variable-homes';
import { platform } from '../platform';
import type { PrologueEffects } from '../platform/processor';
import type { Address } from './memory';

/** The native code that the JIT has made of a method, for one tier or instantiation, and where it keeps its variables. */
export class CompiledBody {
  /** Whether each variable has one place in the frame and is read from there every time, as in the first tier. */
  readonly isUnoptimized: boolean;
  private readonly address: Address;
  private readonly homes: readonly VariableHome[];
  /**
   * A lower bound for the prologue's end. The runtime does not state that, and optimized code may have no IL mapping
   * for its first instructions.
   */
  private readonly prologueLimit: number;

  constructor(
    private readonly process: CorProcess,
    code: CorCode,
    variableCount: number,
    private readonly hasLoop: boolean,
  ) {
    // The runtime lists no variable homes until it has been asked for the IL-to-native mapping.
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
   * The home that has the variable's value at this native offset. During a call the offset is the return address, and
   * the home must be live on both sides of it: one that starts there may wait for the call's result, and one that ends
   * there may have been overwritten.
   */
  liveHome(variable: number, offset: number, isInCall: boolean): VariableHome | undefined {
    return this.homes.find((home) => {
      if (home.variable !== variable || this.isOfPrologue(home) || offset < this.prologueLimit) return false;
      if (this.isUnoptimized) return offset <= home.end;
      return (isInCall ? home.start < offset : home.start <= offset) && offset < home.end;
    });
  }

  /** Where an argument was passed, and what the prologue has done so far. Only up to the end of the prologue. */
  passedHome(variable: number, offset: number): { home: VariableHome; effects: PrologueEffects } | undefined {
    const home = this.homes.find((each) => each.variable === variable && each.start === 0);
    if (!home || offset > this.prologueLimit || !this.process.profile.assumes('jitConventions')) return undefined;
    const code = Buffer.alloc(Math.max(offset, platform.processor.longestInstruction));
    this.process.readMemory(this.address, code);
    const effects = platform.processor.prologueEffects(code, offset, this.process.profile, this.hasLoop);
    return effects && { home, effects };
  }

  /** The JIT joins the prologue's home to the body's first where they are the same place. */
  private isOfPrologue({ start, end }: VariableHome): boolean {
    return start === 0 && end <= this.prologueLimit;
  }
}
