import { instructionsOf } from '../../target/instructions';
import { methodSignature } from '../../target/method-names';
import { pointCovering, sequencePoints } from '../../target/sequence-points';
import type { Inspected } from '../debuggee/inspection';
import { instructionText } from '../disassembly/instruction-text';
import type { SourceRange } from '../messages/events';
import { codeAddress, parseCodeAddress, placeAt } from '../modules/code-address';

export interface InstructionView {
  address: string;
  /** Nothing for a row that lies before or after the method. */
  code?: { bytes: Uint8Array; text: string };
  /** The method, on its first instruction. */
  symbol?: string;
  range?: SourceRange;
}

interface DisassemblyApi {
  /** `count` rows, the first of which is `skip` instructions from the one that is `byteOffset` from `address`. */
  disassemble(args: { address: string; byteOffset: number; skip: number; count: number }): InstructionView[];
}

export function disassemblyApi(state: Inspected): DisassemblyApi {
  return {
    disassemble({ address, byteOffset, skip, count }) {
      const { target, sources, decompiler } = state.debuggee;
      const { module, definition, offset } = placeAt(target.modules, parseCodeAddress(address));
      decompiler.open(module, definition);
      const method = target.types.method(module, definition);
      const il = method.body?.il ?? Buffer.alloc(0);
      const instructions = instructionsOf(module, definition);
      const points = sequencePoints(module, definition);

      // Outside the method each byte counts as a row, so that addresses go on rising.
      const wanted = offset + byteOffset;
      const inside = instructions.findIndex(({ next }) => wanted < next);
      const origin = wanted < 0 ? wanted : inside >= 0 ? inside : instructions.length + wanted - il.length;
      return Array.from({ length: count }, (_, row): InstructionView => {
        const index = origin + skip + row;
        const instruction = instructions[index];
        const at = instruction?.offset ?? (index < 0 ? index : il.length + index - instructions.length);
        const view = { address: codeAddress(module, definition.token, at) };
        if (!instruction) return view;
        const point = pointCovering(points, instruction.offset);
        return {
          ...view,
          code: {
            bytes: Uint8Array.from(il.subarray(at, instruction.next)),
            text: instructionText(target.types, method, instruction),
          },
          symbol: index === 0 ? methodSignature(method) : undefined,
          range: point && !point.hidden ? sources.rangeOf(module, point) : undefined,
        };
      });
    },
  };
}
