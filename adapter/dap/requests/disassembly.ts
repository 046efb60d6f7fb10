import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { InstructionView } from '../../engine/api/disassembly';
import { badArgument } from '../../errors/protocol';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

const mostRows = 100_000;

export function disassembly(connection: Connection): Feature {
  const row = ({ address, code, symbol, range }: InstructionView): Dap.DisassembledInstruction => {
    if (!code) return { address, instruction: '', presentationHint: 'invalid' };
    const coordinates = new Coordinates(connection.client);
    return {
      address,
      instructionBytes: Array.from(code.bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' '),
      instruction: code.text,
      symbol,
      ...(range && { location: coordinates.source(range), ...coordinates.span(range) }),
    };
  };

  return {
    capabilities: { supportsDisassembleRequest: true },
    requests: {
      async disassemble({ memoryReference, offset, instructionOffset, instructionCount }: Dap.DisassembleArguments) {
        if (instructionCount > mostRows) throw badArgument('instructionCount', `between 0 and ${mostRows}`);
        const views = await connection.engine.call('disassemble', {
          address: memoryReference,
          byteOffset: offset ?? 0,
          skip: instructionOffset ?? 0,
          count: instructionCount,
        });
        return { instructions: views.map(row) };
      },
    },
  };
}
