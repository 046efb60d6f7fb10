import { asFailure, type Failure } from '../../errors/failure';
import type { PropertyDef } from '../../metadata/definitions';
import type { Field, Method } from '../../target/types/type';
import type { Value } from '../value';
import type { Advice } from './attributes';
import type { Path } from './path';
import type { View } from './view';

/** One line of the variables view, before anything is read for it. */
export interface Row {
  readonly name: string;
  readonly source: Source;
  readonly path?: Path;
  readonly display?: MemberAdvice;
}

export interface MemberAdvice {
  readonly advice: Advice;
  /** Nothing for a static member. */
  readonly receiver: Value | undefined;
}

export type Source = Stored | Property | Entry | Raw | Results | Group | Note | Failed;

export interface Stored {
  readonly kind: 'stored';
  readonly value: Value;
  readonly field?: Field;
  readonly isReadOnly?: boolean;
}

/** A property, or a `ToString` that could not be interpreted. */
export interface Property {
  readonly kind: 'property';
  readonly definition?: PropertyDef;
  readonly getter: Method;
  /** Nothing for a static property. */
  readonly receiver: Value | undefined;
}

/** An entry of a dictionary whose key is too much for a row's name to show. */
export interface Entry {
  readonly kind: 'entry';
  readonly key: Row;
  readonly value: Row;
}

/** An object's own members, where something else is shown in their place. */
export interface Raw {
  readonly kind: 'raw';
  readonly value: Value;
  readonly path: Path | undefined;
}

/** What a sequence gives when it is enumerated. */
export interface Results {
  readonly kind: 'results';
  readonly sequence: Value;
  readonly path: Path | undefined;
}

/** A heading over other rows. */
export interface Group extends Branch {
  readonly kind: 'group';
  readonly text?: string;
}

/** A sentence in place of a value. */
export interface Note {
  readonly kind: 'note';
  readonly text: string;
}

export interface Failed {
  readonly kind: 'failed';
  readonly failure: Failure;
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

export const groupRow = (name: string, branch: Omit<Group, 'kind'>, path?: Path): Row => ({
  name,
  path,
  source: { kind: 'group', ...branch },
});

export const noteRow = (name: string, text: string): Row => ({ name, source: { kind: 'note', text } });

export const storedRow = (name: string, value: Value, path: Path | undefined, isReadOnly?: boolean): Row => ({
  name,
  path,
  source: { kind: 'stored', value, isReadOnly },
});

export const failedRow = (name: string, error: unknown): Row => ({
  name,
  source: { kind: 'failed', failure: asFailure(error) },
});
