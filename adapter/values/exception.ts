import { attempt } from '../errors/failure';
import type { Frame } from '../target/frame';
import { locate } from '../target/roots';
import type { Thread } from '../target/thread';
import { typeName } from '../target/types/names';
import { Method, type NamedType, namedPart } from '../target/types/type';
import { createInterpreter } from './interpreter/interpreter';
import type { Overlay } from './overlay';
import type { Value } from './value';

const longestMessage = 10_000;
const mostMembers = 1000;

/** An exception object of the program. All that it tells is read from memory. */
export class Exception {
  private constructor(
    private readonly overlay: Overlay,
    readonly value: Value,
    readonly type: NamedType,
    /** For the thread statics that a message may depend on. */
    private readonly frame: () => Frame | undefined,
    /** The thread whose current exception it is. */
    readonly thrower: Thread | undefined,
  ) {}

  static from(
    overlay: Overlay,
    reference: Value,
    frame: () => Frame | undefined,
    thrower?: Thread,
  ): Exception | undefined {
    const value = reference.isNull ? undefined : reference.actual;
    const type = value && namedPart(value.type);
    return value && type && new Exception(overlay, value, type, frame, thrower);
  }

  /** The one that the thread is throwing or handling. */
  static current(overlay: Overlay, thread: Thread): Exception | undefined {
    const reference = overlay.root(overlay.target.types.primitive('object'), () => {
      const root = thread.native.currentException();
      return root ? locate(root) : overlay.null().place.location;
    });
    return attempt(() => Exception.from(overlay, reference, () => thread.top, thread));
  }

  get typeName(): string {
    return typeName(this.value.type);
  }

  /** `Message` is often overridden. Where its getter cannot be interpreted, what the constructor was given stands in. */
  get message(): string | undefined {
    const base = this.overlay.target.types.core('System.Exception');
    const getter = base.definition.methods.find(({ name }) => name === 'get_Message');
    const interpreter = createInterpreter(this.overlay, this.frame());
    const computed = getter && attempt(() => interpreter.invoke(new Method(base, getter), this.value, []));
    return computed?.isNull === false ? computed.text(longestMessage) : this.text('_message');
  }

  get isAggregate(): boolean {
    return this.type.ancestor('System.AggregateException') !== undefined;
  }

  /** Its inner exception, or all the members of an aggregate. */
  get causes(): Exception[] {
    const members = this.isAggregate ? this.value.findField('_innerExceptions') : undefined;
    const causes = members
      ? Array.from({ length: Math.min(members.length, mostMembers) }, (_, index) => members.element(index))
      : [this.value.findField('_innerException')];
    return causes.flatMap((cause) => (cause && Exception.from(this.overlay, cause, this.frame)) ?? []);
  }

  /** A string field, unless it is null. */
  text(field: string): string | undefined {
    const text = this.value.findField(field);
    return text?.isNull === false ? text.text(longestMessage) : undefined;
  }
}

export const summary = (type: string, message: string | undefined): string => (message ? `${type}: ${message}` : type);
