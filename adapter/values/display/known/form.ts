import type { Value } from '../../value';
import type { Path } from '../path';
import type { Row } from '../row';
import type { View, Writer } from '../view';

/**
 * The built-in display of a well-known type, made from its fields. Where those are not as expected, it fails or gives
 * nothing.
 */
export interface Form {
  text(value: Value, writer: Writer): string | undefined;
  /** Whether it is one number or name, with nothing to expand. */
  readonly isAtom?: boolean;
  /** The rows that stand in place of its members. */
  readonly parts?: (value: Value, path: Path | undefined, view: View) => Row[];
}

/** By the type's name in metadata. */
export type Forms = Record<string, Form>;

export const bigField = (value: Value, name: string): bigint => BigInt(value.field(name).scalar());
