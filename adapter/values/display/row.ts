import type { PropertyDef } from '../../metadata/definitions';
import type { Field, Method } from '../../target/types/type';
import type { Value } from '../value';
import type { Path } from './path';
import type { Format, View } from './view';

/** One line of the variables view, before anything is read for it. */
export interface Row {
  readonly name: string;
  readonly source: Source;
  readonly path?: Path;
  /** Added to the format of the view, for this row alone. */
  readonly format?: Format;
}

export type Source = Stored | Property | Entry | Results | Group | Note;

export interface Stored {
  readonly kind: 'stored';
  readonly value: Value;
  readonly field?: Field;
  readonly isReadOnly?: boolean;
}

export interface Property {
  readonly kind: 'property';
  readonly definition: PropertyDef;
  readonly getter: Method;
  /** Nothing for a static property. */
  readonly receiver: Value | undefined;
}

/** An entry of a dictionary whose key is too much for a row's name to show. */
export interface Entry {
  readonly kind: 'entry';
  readonly key: Row;
  readonly value: Row & { readonly source: Stored };
}

/** What a sequence gives when it is enumerated. */
export interface Results {
  readonly kind: 'results';
  readonly sequence: Value;
}

/** A heading over other rows. */
export interface Group extends Branch {
  readonly kind: 'group';
}

/** A sentence in place of a value. */
export interface Note {
  readonly kind: 'note';
  readonly text: string;
}

/** Rows that are made one by one, so that a page costs only what it holds. */
export interface Items {
  readonly count: number;
  /** For a range of a collection, the position of its first item there. */
  readonly offset?: number;
  at(index: number): Row;
}

export interface Children {
  readonly items?: Items;
  /** They come after the items. */
  readonly named: readonly Row[];
}

/** What can be expanded. */
export interface Branch {
  /** Known beforehand only where that costs next to nothing. */
  readonly counts?: { items: number; named: number };
  open(view: View): Children;
}

export const groupRow = (name: string, branch: Branch, path?: Path): Row => ({
  name,
  path,
  source: { kind: 'group', ...branch },
});

export const noteRow = (name: string, text: string): Row => ({ name, source: { kind: 'note', text } });
