import type { Field, Method } from '../../target/types/type';
import type { PrefixOperator } from '../primitives/arithmetic';
import type { BinaryOperator } from '../syntax/tree';
import type { Operand } from './operand';

/**
 * How an operand's value follows from others, for `lowering`, which computes it again in the program. Overloads are
 * resolved and conversions are explicit. An operand without one, unless it is a constant or a call, stays the debugger's.
 */
export type Derivation =
  | { kind: 'variable' | 'absent' }
  | { kind: 'field'; field: Field; receiver: Operand | undefined }
  /** Of an array or a string. */
  | { kind: 'element'; of: Operand; indices: readonly Operand[] }
  /** `converted` is among numbers and enums, or to a base type. `present` tests a reference or a nullable. */
  | { kind: 'length' | 'converted' | 'boxed' | 'present' | 'unwrapped'; of: Operand }
  /** It is lifted if the operands are nullable. `method` is there unless the language defines it. */
  | { kind: 'operator'; operator: BinaryOperator | PrefixOperator; operands: readonly Operand[]; method?: Method }
  | { kind: 'sameObject'; operands: readonly Operand[] }
  /** Where `otherwise` is missing, that is a null. */
  | { kind: 'choice'; test: Operand; then: Operand | boolean; otherwise?: Operand | boolean };

export const derived = (operand: Operand, derivation: Derivation | undefined): Operand => ({ ...operand, derivation });
