/** Assignments: where a value is to go, and what C# would store there. Nothing here writes. */
import { notAssignable } from '../errors/assignment';
import type { Field, Method, Type } from '../target/types/type';
import type { Scope } from '../values/scope';
import type { Value } from '../values/value';
import { Binder } from './binding/binder';
import { coalesce } from './binding/branches';
import { cast, convert, implicitConversion } from './binding/conversions';
import { readReceiver } from './binding/methods';
import type { Operand, Site } from './binding/operand';
import { binaryOperation } from './binding/operators';
import { present, storedKind, underlying } from './binding/simple-values';
import type { Assignment, Syntax } from './syntax/tree';

export type Destination =
  /** For an element, `array` is what it lies in. */
  | { readonly kind: 'variable'; readonly variable: Value; readonly array?: Value; readonly field?: Field }
  /** A property or an indexer, by its getter. */
  | {
      readonly kind: 'property';
      readonly getter: Method;
      readonly receiver: Value | undefined;
      readonly args: readonly Value[];
      readonly isBase?: boolean;
    };

export interface Store {
  /** Nothing for a `??=` that has nothing to do. */
  readonly destination: Destination | undefined;
  readonly value: Value;
}

/** What `variable = source` would store in a variable of the type `target`. */
export function convertForAssignment(source: Syntax, target: Type, scope: Scope): Value {
  const operand = Binder.at(scope).bindForConversion(source);
  return convert({ scope, text: operand.text }, operand, target).read();
}

export const typeOfDestination = (destination: Destination): Type =>
  destination.kind === 'variable' ? destination.variable.type : destination.getter.returnType;

export function readDestination(target: Syntax, scope: Scope): Destination {
  return destinationOf({ scope, text: target.text }, bindTarget(Binder.at(scope), target));
}

/** Reads the parts of an assignment, from left to right. */
export function readAssignment({ target, operator, value, text }: Assignment, scope: Scope): Store {
  const site = { scope, text };
  const binder = Binder.at(scope);
  const left = bindTarget(binder, target);
  const stored = storedBy(site, operator, left, binder.bindForConversion(value));
  const destination = destinationOf(site, left);
  if (operator === '??' && present(left.read())) return { destination: undefined, value: left.read() };
  return { destination, value: stored.read() };
}

function bindTarget(binder: Binder, target: Syntax): Operand {
  const operand = isVariableSyntax(target) ? binder.bind(target) : undefined;
  if (!operand || operand.isConstant) throw notAssignable(target.text);
  return operand;
}

/** A cast, say, also gives a place, but as a type that the variable may not be able to hold. */
function isVariableSyntax(syntax: Syntax): boolean {
  if (syntax.kind === 'parenthesized') return isVariableSyntax(syntax.operand);
  return ['name', 'member', 'index', 'dereference', 'call'].includes(syntax.kind);
}

function storedBy(site: Site, operator: Assignment['operator'], left: Operand, right: Operand): Operand {
  if (operator === undefined) return convert({ ...site, text: right.text }, right, left.type);
  if (operator === '??')
    return convert(
      site,
      coalesce(site, left, () => right),
      left.type,
    );
  const result = binaryOperation(site, operator, left, right);
  // A sum of bytes is an int, and is narrowed again if the right side is one that a byte could hold.
  const narrows =
    storedKind(underlying(left.type)) && (/^[<>]/.test(operator) || implicitConversion(site, right, left.type));
  return (narrows ? cast : convert)(site, result, left.type);
}

function destinationOf(site: Site, operand: Operand): Destination {
  const { origin } = operand;
  if (origin?.kind !== 'call' || origin.method.returnType.kind === 'byref') {
    const field = origin?.kind === 'field' ? origin.field : undefined;
    return {
      kind: 'variable',
      variable: field?.definition.isStatic ? site.scope.staticField(field) : operand.read(),
      array: origin?.kind === 'element' ? origin.array.read() : undefined,
      field,
    };
  }
  const { method: getter, receiver, args } = origin;
  return {
    kind: 'property',
    getter,
    receiver: getter.definition.isStatic ? undefined : readReceiver(site, receiver),
    args: args.map((arg) => arg.read()),
    isBase: receiver?.isBase,
  };
}
