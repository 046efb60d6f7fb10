import type { Field, Method, Type } from '../target/types/type';
import type { Value } from './value';

/** Gets the result of a getter, an indexer or a method, or fails with the reason why it cannot be had. */
export interface Invoker {
  /**
   * `receiver` is nothing for a static method. A virtual or interface method is dispatched on the receiver's runtime
   * type, unless `exact` is set. `args` already have the types of the parameters. A `void` method gives nothing.
   */
  invoke(method: Method, receiver: Value | undefined, args: readonly Value[], exact?: boolean): Value | undefined;

  /** A new object or struct of the constructor's type. */
  construct(constructor: Method, args: readonly Value[]): Value;

  /** A static field, as it is once its type's constructor has run. */
  initialised(field: Field): Value;

  /** The `System.Type` of a type. Where an invoker lacks this, `typeof` is left to compiled code. */
  typeObject?(type: Type): Value;

  /** What a variable holds now, safe from later calls. An invoker that never changes the program has no need of this. */
  keep?(value: Value): Value;

  /**
   * Invokes a method that is there to change its object, as `MoveNext` is, and also gives the object as the method left
   * it. An invoker whose calls change the object itself has no need of this.
   */
  advance?(method: Method, object: Value): { result: Value; object: Value };
}
