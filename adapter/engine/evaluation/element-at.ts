// An item that no indexer reaches is named `set.ElementAt(3)`. Where that means LINQ's method, it is answered from the
// collection's items, so it needs neither LINQ in the program nor a walk from the first one. The evaluator does the rest.
import { noSuchItem } from '../../errors/display';
import { Failure } from '../../errors/failure';
import { Binder } from '../../expressions/binding/binder';
import { hasCustomExtension } from '../../expressions/binding/extensions';
import { declaringTypes } from '../../expressions/binding/members';
import { declaredMethods } from '../../expressions/binding/methods';
import { evaluateExpression } from '../../expressions/evaluator';
import type { Syntax } from '../../expressions/syntax/tree';
import { allInterfaces } from '../../target/types/assignability';
import { findMethod } from '../../target/types/members';
import { namedPart, type Type } from '../../target/types/type';
import { isBaseLibrary } from '../../values/display/attributes';
import type { Item } from '../../values/display/collections/collection';
import { collectionOf } from '../../values/display/collections/known';
import { enumerate, sequenceInterface, typedSequence } from '../../values/display/sequences';
import { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import type { Variable } from '../../values/variables';

function elementAt(syntax: Syntax): { sequence: Syntax; index: number } | undefined {
  if (syntax.kind !== 'call' || syntax.target.kind !== 'member' || syntax.target.name !== 'ElementAt') return undefined;
  const [first, second] = syntax.arguments;
  const index = first?.value.kind === 'literal' && !second ? first.value.value : null;
  if (typeof index === 'string' || index?.kind !== 'int') return undefined;
  return { sequence: syntax.target.target, index: Number(index.value) };
}

/** A subclass of a known collection that does so may give LINQ other items than those in its fields. */
const listsInterfaceAgain = ({ actual }: Value): boolean =>
  (namedPart(actual.type)?.lineage ?? []).some(
    ({ module, interfaces }) =>
      !isBaseLibrary(module) && interfaces.some((each) => namedPart(each)?.fullName === typedSequence),
  );

/** LINQ asks a list for the item, and does not enumerate it. */
function byIndexer(sequence: Value, index: number, { overlay, target, invoker }: Scope): Value | undefined {
  const type = sequence.isNull ? undefined : namedPart(sequence.actual.type);
  const list =
    type && [...allInterfaces(type)].find(({ fullName }) => fullName === 'System.Collections.Generic.IList`1');
  const indexer = list && findMethod(list, 'get_Item', 1);
  return indexer && invoker.invoke(indexer, sequence, [overlay.scalar(target.types.primitive('int'), index)]);
}

/** An entry's key and value need not lie side by side, so it is only read by its `Key` or its `Value`. */
function itemOf(sequence: Value, index: number, scope: Scope, takesEntry: boolean): Item {
  const { target, invoker } = scope;
  const known = listsInterfaceAgain(sequence) ? undefined : collectionOf(sequence);
  if (known && index >= known.count) throw noSuchItem(index, known.count);
  const item = known?.at(index);
  if (item && (takesEntry || !item.key)) return item;
  const value = known ? undefined : byIndexer(sequence, index, scope);
  if (value) return { value };
  const { items, end } = enumerate(sequence, { types: target.types, invoker }, (count) => count <= index);
  if (items[index]) return { value: items[index] };
  throw end instanceof Failure ? end : noSuchItem(index, items.length);
}

/** Puts a variable of its own in place of each such call. */
class ItemFinder {
  private readonly found: Variable[] = [];
  /** What has been read must not be read again, as that may run code. */
  private readonly resolved = new Map<Syntax, Syntax>();

  constructor(private readonly around: Scope) {}

  /** With the variables so far. */
  get scope(): Scope {
    const { around, found } = this;
    if (found.length === 0) return around;
    const variables = (): Variable[] => [...around.variables, ...found];
    return new Scope(around.overlay, around.invoker, { ...around.position, variables });
  }

  resolve(syntax: Syntax): Syntax {
    const resolved = this.resolved.get(syntax) ?? this.replace(syntax);
    this.resolved.set(syntax, resolved);
    return resolved;
  }

  private replace(syntax: Syntax): Syntax {
    const item = this.itemAt(syntax, false);
    if (item) return this.nameFor(syntax, item.value);
    if (syntax.kind === 'member' && (syntax.name === 'Key' || syntax.name === 'Value')) {
      const entry = this.itemAt(syntax.target, true);
      if (entry?.key) return this.nameFor(syntax, syntax.name === 'Key' ? entry.key : entry.value);
      if (entry) return { ...syntax, target: this.nameFor(syntax.target, entry.value) };
    }
    switch (syntax.kind) {
      case 'member':
      case 'index':
      case 'call':
        return { ...syntax, target: this.resolve(syntax.target) };
      case 'parenthesized':
      case 'cast':
      case 'dereference':
        return { ...syntax, operand: this.resolve(syntax.operand) };
      case 'new':
        return { ...syntax, arguments: syntax.arguments.map((each) => ({ ...each, value: this.resolve(each.value) })) };
      default:
        return syntax;
    }
  }

  private itemAt(syntax: Syntax, takesEntry: boolean): Item | undefined {
    const call = elementAt(syntax);
    if (!call) return undefined;
    const written = this.resolve(call.sequence);
    const { scope } = this;
    const operand = Binder.at(scope).bind(written);
    const hasOwn = (type: Type): boolean =>
      declaringTypes(scope, type).some((owner) => declaredMethods(owner, 'ElementAt').length > 0);
    if (!hasOwn(operand.type) && hasCustomExtension(scope, operand.type, 'ElementAt')) return undefined;
    const sequence = operand.read();
    // Only where C# would find no such method does the evaluator look in the runtime type.
    if (hasOwn(sequenceInterface(operand.type, scope.target.types) ? operand.type : sequence.actual.type)) {
      this.resolved.set(call.sequence, this.nameFor(call.sequence, sequence));
      return undefined;
    }
    return itemOf(sequence, call.index, scope, takesEntry);
  }

  private nameFor({ text }: Syntax, value: Value): Syntax {
    const name = `<item ${this.found.length}>`;
    this.found.push({ name, value });
    return { kind: 'name', text, name, typeArguments: [] };
  }
}

/** The expression without such calls, and the scope in which it means the same. */
export function withItems(written: Syntax, scope: Scope): { syntax: Syntax; scope: Scope } {
  if (!written.text.includes('ElementAt')) return { syntax: written, scope };
  const finder = new ItemFinder(scope);
  return { syntax: finder.resolve(written), scope: finder.scope };
}

export function readWithItems(written: Syntax, around: Scope, isStatement = false): Value {
  const { syntax, scope } = withItems(written, around);
  return evaluateExpression({ syntax, format: [] }, scope, isStatement);
}
