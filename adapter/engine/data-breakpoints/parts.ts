import type { TriggerParts } from '../breakpoints/trigger';
import type { ControlParts } from '../control/parts';
import type { OperandCopies } from '../control/workarounds/operand-copies';

export type DataParts = TriggerParts & ControlParts & { readonly operandCopies: OperandCopies };
