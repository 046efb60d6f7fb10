// A sorted dictionary finds a string by comparing in native code, where the interpreter cannot follow. But every
// comparer finds a key equal to itself, so an entry that has the very same string is the one that it would find.
import { Failure } from '../../errors/failure';
import { Thrown } from '../../errors/interpreter';
import { type Method, namedPart } from '../../target/types/type';
import { isBaseLibrary } from '../../values/display/attributes';
import { collectionOf } from '../../values/display/collections/known';
import type { Invoker } from '../../values/invoker';
import type { Value } from '../../values/value';

const mostSearched = 50_000;

const textIn = (key: Value | undefined): string | undefined =>
  key && !key.isNull && namedPart(key.actual.type)?.primitive === 'string' ? key.text() : undefined;

function entryFor(indexer: Method, dictionary: Value, key: Value | undefined): Value | undefined {
  const type = namedPart(dictionary.actual.type);
  const wanted = textIn(key);
  if (indexer.definition.name !== 'get_Item' || wanted === undefined || !type || !isBaseLibrary(type.module)) {
    return undefined;
  }
  const items = collectionOf(dictionary);
  for (let index = 0; items && index < Math.min(items.count, mostSearched); index++) {
    const item = items.at(index);
    if (textIn(item.key) === wanted) return item.value.type === indexer.returnType ? item.value : undefined;
  }
  return undefined;
}

/** Looks through a dictionary's entries where its indexer cannot be run. */
export const searchingByKey = (invoker: Invoker): Invoker => ({
  invoke(method, receiver, args, exact) {
    try {
      return invoker.invoke(method, receiver, args, exact);
    } catch (error) {
      const wasNotRun = error instanceof Failure && !(error instanceof Thrown);
      const found = wasNotRun && receiver && args.length === 1 && entryFor(method, receiver, args[0]);
      if (found) return found;
      throw error;
    }
  },
  construct: (...args) => invoker.construct(...args),
  initialised: (field) => invoker.initialised(field),
  typeObject: invoker.typeObject?.bind(invoker),
  keep: invoker.keep?.bind(invoker),
  advance: invoker.advance?.bind(invoker),
});
