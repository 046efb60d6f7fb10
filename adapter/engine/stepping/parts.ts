import type { WatchParts } from '../async/model';
import type { ControlParts } from '../control/parts';
import type { OperandCopies } from '../control/workarounds/operand-copies';
import type { Decompiler } from '../modules/decompiling/decompiler';
import type { ModuleParts } from '../modules/parts';
import type { HandlerExits } from './handler-exits';

export interface SteppingParts extends ModuleParts, ControlParts, WatchParts {
  readonly decompiler: Decompiler;
  readonly operandCopies: OperandCopies;
  readonly handlerExits: HandlerExits;
}
