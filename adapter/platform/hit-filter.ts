// A hit filter is a breakpoint's condition as machine code in the program. A jump at the breakpoint leads to it, and it
// lets the hits pass that need no debugger. It reads memory, and writes nothing but its own counters.
import type { Address, ReadMemory } from './memory';

/** A numbered temporary, a constant or the frame pointer. Each has 64 bits, and a float is kept as a double. */
export type Term = number | bigint | 'frame';
export type Storage = 'i8' | 'u8' | 'i16' | 'u16' | 'i32' | 'u32' | 'i64' | 'f32';
export type Domain = 'signed' | 'unsigned' | 'double';
export type Calculation = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';

/** The three that are named end the test. `unknown` leaves the hit to the debugger. */
export type Label = number | 'holds' | 'fails' | 'unknown';

export type Computation =
  | { kind: 'move' | 'toDouble' | 'toInteger'; from: Term }
  | { kind: 'narrow'; from: Term; storage: Storage }
  /** The test ends as `unknown` if `base` is 0. */
  | { kind: 'load'; base: Term; offset: number; storage: Storage }
  /** A divisor must not be 0 or -1, and doubles have no `%`. */
  | { kind: 'calculate'; operator: Calculation; domain: Domain; left: Term; right: Term }
  | { kind: 'compare'; operator: Comparison; domain: Domain; left: Term; right: Term };

export type Operation =
  | { kind: 'label' | 'jump'; label: Label }
  | { kind: 'branch'; on: Term; when: boolean; label: Label }
  | (Computation & { to: number });

/** The words that a filter shares with the debugger, by their offsets. */
export const FilterCell = {
  /** Once this is not 0, every hit goes to the debugger. The first one that does so sets it. */
  closed: 0,
  /** The hits that have passed, counted only up to `mostPasses`. */
  passes: 8,
  /** How many more hits may pass although the test holds. Each takes one off, and the one that finds none too. */
  allowance: 16,
  size: 24,
  mostPasses: 1024,
} as const;

export interface Extent {
  start: Address;
  size: number;
}

/** Where a breakpoint lies in a compiled body. `code` is all of that, without any breakpoints. */
export interface FilterSite {
  start: Address;
  code: Buffer;
  offset: number;
  /** Whether a filter may make a call in the method's name, which a shadow stack would take for an attack. */
  mayForgeCalls: boolean;
}

export interface FilterPlan {
  /** The bytes of the instructions that make way for the jump, and that the filter runs in their place. */
  length: number;
  isReturnAddress: boolean;
  /** Of the code that `assemble` gives. */
  size: number;
  /** Nothing if these places are out of reach. `jump` goes over the breakpoint. */
  assemble(at: Address, cell: Address): { code: Buffer; jump: Buffer } | undefined;
}

/** What filters need of an instruction set. */
export interface FilterCompiler {
  /** The one with which the runtime marks a breakpoint. */
  readonly breakInstruction: Buffer;
  /** Nothing unless the instructions at the site can run elsewhere, and no branch leads in between them. */
  plan(site: FilterSite, test: readonly Operation[]): FilterPlan | undefined;
  /** The filters in this memory that jumps still lead to, each with the bytes that its jump has replaced. */
  findActive(read: ReadMemory, spare: Extent): { address: Address; replaced: Buffer }[];
}

/** What filters need of a system. */
export interface CodeAccess {
  readonly mayForgeCalls: boolean;
  /** This shows breakpoints as they are. */
  readonly read: ReadMemory;
  /** Memory that the program never uses, as near to this address as there is any. */
  spareNear(address: Address): { code: Extent[]; data: Extent[] };
  /** Writes to code or data at this address. Nothing if the system does not allow that. */
  writerAt(address: Address): ((bytes: Buffer) => void) | undefined;
}
