/** What the client is told of one row. */
export interface ShownRow {
  name: string;
  text: string;
  /** In place of a `text` that is cut: all of it, as the UTF-8 of a JSON string less its quotes, in shared memory. */
  encodedText?: Uint8Array[];
  type?: string;
  /** An expression that gives the same value. */
  evaluateName?: string;
  /** By which it can be expanded, or 0. */
  reference: number;
  counts?: { items: number; named: number };
  address?: number;
  /** A `virtual` row is no member of anything: a heading, a range or a note. */
  kind: 'data' | 'property' | 'virtual';
  /** Its value is its one child, and asking for that runs code in the program. */
  isLazy?: boolean;
  isStatic?: boolean;
  isReadOnly?: boolean;
  isString?: boolean;
  hasDataBreakpoint?: boolean;
}
