// An item that no indexer reaches is named `set.ElementAt(3)`. Here that is answered from the collection's items, so it
// needs neither LINQ in the program nor a walk from the first one. The reader does the rest of the expression.
import { noSuchItem } from '../../errors/display';
import { Failure } from '../../errors/failure';
import { readExpression } from '../../expressions/reader';
import type { Syntax } from '../../expressions/syntax/tree';
import type { Item } from '../../values/display/collections/collection';
import { collectionOf } from '../../values/display/collections/known';
import { enumerate } from '../../values/display/sequences';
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

/** An entry's key and value need not lie side by side, so it is only read by its `Key` or its `Value`. */
function itemOf(sequence: Value, index: number, { target, invoker }: Scope, takesEntry: boolean): Item {
  const known = collectionOf(sequence);
  if (known && index >= known.count) throw noSuchItem(index, known.count);
  const item = known?.at(index);
  if (item && (takesEntry || !item.key)) return item;
  const { items, end } = enumerate(sequence, { types: target.types, invoker }, (count) => count <= index);
  if (items[index]) return { value: items[index] };
  throw end instanceof Failure ? end : noSuchItem(index, items.length);
}

/** Puts a variable of its own in place of each such call. */
class ItemFinder {
  readonly found: Variable[] = [];

  constructor(private readonly scope: Scope) {}

  resolve(syntax: Syntax): Syntax {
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
    return call && itemOf(readWithItems(call.sequence, this.scope), call.index, this.scope, takesEntry);
  }

  private nameFor({ text }: Syntax, value: Value): Syntax {
    const name = `<item ${this.found.length}>`;
    this.found.push({ name, value });
    return { kind: 'name', text, name, typeArguments: [] };
  }
}

/** The expression without such calls, and the scope in which it means the same. */
export function withItems(written: Syntax, scope: Scope): { syntax: Syntax; scope: Scope } {
  const finder = new ItemFinder(scope);
  const syntax = finder.resolve(written);
  if (finder.found.length === 0) return { syntax, scope };
  const variables = (): Variable[] => [...scope.variables, ...finder.found];
  return { syntax, scope: new Scope(scope.overlay, scope.invoker, { ...scope.position, variables }) };
}

export function readWithItems(written: Syntax, around: Scope, isStatement = false): Value {
  const { syntax, scope } = withItems(written, around);
  return readExpression({ syntax, format: [] }, scope, isStatement);
}
