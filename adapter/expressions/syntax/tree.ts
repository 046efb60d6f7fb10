import type { Calculation, Comparison, PrefixOperator } from '../primitives/arithmetic';
import type { Primitive, PrimitiveKind } from '../primitives/primitive';

export type TypeKeyword = PrimitiveKind | 'string' | 'object' | 'void';
export type BinaryOperator = Calculation | Comparison;

/** `text` is the node as the user wrote it, for messages. */
type Node<Kind extends string, Parts = unknown> = { kind: Kind; text: string } & Parts;

export type Name = Node<'name', { name: string; typeArguments: TypeSyntax[] }>;

/** A dotted name is the same node whether it ends up as a namespace, a type or a value: only binding can tell. */
export type Member = Node<'member', { target: Syntax; name: string; typeArguments: TypeSyntax[] }>;

export type TypeSyntax =
  | Name
  | Member
  | Node<'keyword', { keyword: TypeKeyword }>
  | Node<'arrayType', { element: TypeSyntax; rank: number }>
  | Node<'nullableType' | 'pointerType', { element: TypeSyntax }>
  | Node<'tupleType', { elements: { type: TypeSyntax; name?: string }[] }>;

export interface Argument {
  name?: string;
  value: Syntax;
}

export type Literal = Node<'literal', { value: Primitive | string | null }>;
export type Prefix = Node<'prefix', { operator: PrefixOperator; operand: Syntax }>;
export type Binary = Node<'binary', { operator: BinaryOperator; left: Syntax; right: Syntax }>;
export type Logical = Node<'logical', { operator: '&&' | '||'; left: Syntax; right: Syntax }>;
export type Coalesce = Node<'coalesce', { left: Syntax; right: Syntax }>;
export type Conditional = Node<'conditional', { condition: Syntax; whenTrue: Syntax; whenFalse: Syntax }>;
export type Call = Node<'call', { target: Syntax; arguments: Argument[] }>;
export type Creation = Node<'new', { type: TypeSyntax; arguments: Argument[] }>;
export type Index = Node<'index', { target: Syntax; arguments: Argument[] }>;
export type Is = Node<'is', { operand: Syntax; pattern: Pattern }>;
export type Assignment = Node<'assignment', { target: Syntax; operator?: Calculation | '??'; value: Syntax }>;
export type Interpolation = Node<'interpolation', { parts: (string | Hole)[] }>;

/** `a?.b.c`: `access` is `.b.c` applied to a `receiver` node, which stands for `a` once it is known not to be null. */
export type ConditionalAccess = Node<'conditionalAccess', { target: Syntax; access: Syntax }>;

export interface Hole {
  value: Syntax;
  alignment?: Syntax;
  format?: string;
}

export type Syntax =
  | TypeSyntax
  | Literal
  | Prefix
  | Binary
  | Logical
  | Coalesce
  | Conditional
  | ConditionalAccess
  | Call
  | Creation
  | Index
  | Is
  | Interpolation
  | Node<'this' | 'base' | 'receiver' | 'defaultLiteral'>
  /** What comes before a `::`: the global namespace, or that of an alias. */
  | Node<'global', { alias?: string }>
  | Node<'parenthesized' | 'dereference' | 'fromEnd' | 'checked' | 'unchecked' | 'nameof', { operand: Syntax }>
  | Node<'cast' | 'as', { type: TypeSyntax; operand: Syntax }>
  | Node<'default' | 'sizeof' | 'typeof', { type: TypeSyntax }>
  | Assignment;

export type Pattern =
  | { kind: 'not'; pattern: Pattern }
  | { kind: 'and' | 'or'; left: Pattern; right: Pattern }
  | { kind: 'relational'; operator: Comparison; value: Syntax }
  | { kind: 'constantOrType'; value: Syntax }
  | { kind: 'var'; variable?: string }
  | { kind: 'object'; type?: TypeSyntax; properties: { name: string; pattern: Pattern }[]; variable?: string };
