import type { NamedType } from '../../target/types/type';
import type { Scope } from '../scope';
import type { Value } from '../value';

/** How the user wants values shown. */
export interface Format {
  readonly hex?: boolean;
  /** Strings without quotes or escapes. */
  readonly unquoted?: boolean;
  /** Objects as their members, with no display, proxy or view of items. */
  readonly raw?: boolean;
  /** Also the members that their type or the compiler hides. */
  readonly hidden?: boolean;
  /** Strings are not cut. */
  readonly whole?: boolean;
  readonly withoutToString?: boolean;
}

/** Reads an expression of a `DebuggerDisplay` as if it were written in `owner`. The format is that of its specifiers. */
export type DisplayReader = (
  expression: string,
  receiver: Value | undefined,
  owner: NamedType,
) => { value: Value; format: Format };

/** The format, the invoker and the time budget with which one request displays values. */
export interface View {
  readonly scope: Scope;
  readonly format: Format;
  readonly readDisplay: DisplayReader;
  /** Whether the request has used up its time for interpreting. From then on, only memory is read. */
  readonly isSpent: () => boolean;
}

/** A view while it writes the text of one value. */
export interface Writer extends View {
  /** How many values this one lies inside. */
  readonly depth: number;
  /** The text of a part of the value. It never fails, and shrinks to `…` once the whole text has used up its budget. */
  inner(value: Value, format?: Format): string;
}

export const ellipsis = '…';
