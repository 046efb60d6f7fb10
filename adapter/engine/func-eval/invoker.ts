import { disposableList } from '../../cordebug/com';
import type { CorEval } from '../../cordebug/eval';
import type { CorType } from '../../cordebug/type';
import { CorHandle, type CorValue } from '../../cordebug/value';
import { cannotCallBase, cannotReturn, noResult, notLive } from '../../errors/calls';
import { attempt } from '../../errors/failure';
import { Thrown } from '../../errors/interpreter';
import { staticNotInitialised } from '../../errors/values';
import { type Address, addressBytes } from '../../target/memory';
import { methodName } from '../../target/method-names';
import { resolveVirtual } from '../../target/types/dispatch';
import { isRefLike } from '../../target/types/fields';
import { findMethod } from '../../target/types/members';
import { typeName } from '../../target/types/names';
import {
  type Field,
  isReferenceType,
  type Method,
  namedPart,
  type NamedType,
  type Type,
} from '../../target/types/type';
import type { Invoker } from '../../values/invoker';
import { Snapshot } from '../../values/snapshot';
import type { Value } from '../../values/value';
import {
  addressInProgram,
  type Argument,
  boxedIn,
  boxes,
  parameterArgument,
  type Passing,
  receiverArgument,
} from './argument';
import { callingThread, type FuncEvalContext } from './context';
import { type FuncEvalRequest, runFuncEval } from './func-eval';
import { type Blank, hasFinalizer, MarshalledValue } from './marshalling';
import { rehearse } from './overflow';

interface FuncEvalOptions {
  /** Whether the program is given copies of objects that the interpreter made. Strings, boxes and arrays it always is. */
  readonly copiesObjects?: boolean;
  readonly needsFinalizer?: FuncEvalRequest['needsFinalizer'];
}

/**
 * Runs methods in the program. Arguments may be the debugger's own strings, boxes and arrays, which are made there
 * first. For a `ref` parameter, give the variable itself. A result stays true across later func-evals.
 */
export class FuncEvalInvoker implements Invoker {
  private readonly passing: Passing;

  constructor(
    private readonly context: FuncEvalContext,
    private readonly options: FuncEvalOptions = {},
  ) {
    const { overlay, position } = context.scope;
    this.passing = {
      overlay,
      frame: position.frame,
      pack: (value) => {
        if (!context.parts.control) throw notLive();
        return new MarshalledValue(overlay.target, value, options.copiesObjects ?? false);
      },
      make: (blank) => this.make(blank),
    };
  }

  invoke(method: Method, receiver: Value | undefined, args: readonly Value[], exact = false): Value | undefined {
    const self = receiver?.type.kind === 'byref' ? receiver.dereference() : receiver;
    const meant = self ? this.dispatched(method, self, exact) : method;
    if (isRefLike(method.returnType)) throw cannotReturn(methodName(method), typeName(method.returnType));
    const mayOverflow = this.mayOverflow((by) => by.invoke(method, self, args, exact));
    const result = this.call('call', meant, self, args, mayOverflow);
    // The func-eval may have loaded the assembly that the type is from, so only now is it asked for.
    return result && this.valueOf(result, method.returnType);
  }

  construct(constructor: Method, args: readonly Value[]): Value {
    const { owner } = constructor;
    if (isRefLike(owner)) throw cannotReturn(methodName(constructor), typeName(owner));
    // A string's constructor is no constructor to the runtime: it stands for a static method that makes the string.
    const maker = owner.primitive === 'string' ? findMethod(owner, 'Ctor', constructor.parameterTypes) : undefined;
    const mayOverflow = this.mayOverflow((by) => by.construct(constructor, args));
    const result = this.call(maker ? 'call' : 'construct', maker ?? constructor, undefined, args, mayOverflow);
    if (!result) throw noResult(methodName(constructor));
    return this.valueOf(result, owner);
  }

  initialised(field: Field): Value {
    this.initialise(field.owner);
    return this.context.scope.staticField(field);
  }

  keep(value: Value): Value {
    if (addressInProgram(value) === undefined || isRefLike(value.type)) return value;
    return value.at(value.type, this.copyOf(value.type, value.bytes()).place, value.tupleNames);
  }

  /** Writes over a variable in the program's memory. Code runs only if the value has objects that must be made. */
  store(variable: Value, value: Value): void {
    using marshalled = this.passing.pack(value);
    marshalled.prepare(this.passing.make);
    marshalled.writeTo(variable.place.address);
  }

  /** Has the runtime set the type's statics aside, and run its static constructor if that is still due. */
  initialise(type: NamedType): void {
    // That happens on the way to a blank object, whose finalizer would then find it unconstructed.
    if (hasFinalizer(type)) throw staticNotInitialised();
    const field = type.fields.find(({ definition }) => definition.isStatic && !definition.isLiteral);
    this.make({ kind: 'object', type }, field && this.mayOverflow((by) => by.initialised(field)))[Symbol.dispose]();
  }

  /** Fails if it is known that the code would. */
  private mayOverflow(code: (by: Invoker) => void): boolean {
    return !rehearse(this.context.scope, callingThread(this.context), code);
  }

  /** The runtime dispatches by itself, but only on an object: a struct's own method has to be named. */
  private dispatched(method: Method, receiver: Value, exact: boolean): Method {
    const isStruct = !isReferenceType(receiver.type);
    if (!isStruct && !exact) return method;
    const override = resolveVirtual(this.context.parts.target.types, method, receiver.actual.type);
    if (exact && override.definition !== method.definition) throw cannotCallBase(methodName(method));
    return override;
  }

  private call(
    how: 'call' | 'construct',
    method: Method,
    receiver: Value | undefined,
    args: readonly Value[],
    mayOverflow: boolean,
  ): CorValue | undefined {
    const { passing, context } = this;
    using all = disposableList<Argument>([]);
    if (receiver) all.push(receiverArgument(passing, receiver, method.owner));
    const { parameterTypes } = method;
    for (const [index, arg] of args.entries()) {
      all.push(parameterArgument(passing, arg, parameterTypes[index] ?? arg.type));
    }
    for (const argument of all) argument.prepare?.();

    const start = (evaluation: CorEval): void => {
      using natives = disposableList<CorValue>([]);
      for (const argument of all) natives.push(argument.native(evaluation));
      using typeArgs = this.nativeTypes([...method.typeArgs, ...method.methodArgs]);
      using code = method.module.native.function(method.definition.token);
      evaluation[how](code, typeArgs, natives);
    };
    const request = { name: methodName(method), thread: callingThread(context), start, mayOverflow };
    return this.carryOut(request, () => all.forEach((argument) => argument.afterwards?.()));
  }

  private make(blank: Blank, mayOverflow?: boolean): CorHandle {
    const start = (evaluation: CorEval): void => {
      if (blank.kind === 'string') return evaluation.newString(blank.text);
      if (blank.kind === 'array') {
        using element = this.context.parts.target.runtimeTypes.toNative(blank.element);
        return evaluation.newArray(element, blank.length);
      }
      using typeArgs = this.nativeTypes(blank.type.args);
      using type = blank.type.module.native.class(blank.type.definition.token);
      evaluation.allocate(type, typeArgs);
    };
    const name = `new ${blank.kind === 'object' ? typeName(blank.type) : blank.kind}`;
    const made = this.carryOut({ name, thread: this.context.thread, start, mayOverflow });
    if (made instanceof CorHandle) return made;
    made?.[Symbol.dispose]();
    throw noResult(name);
  }

  private carryOut(request: FuncEvalRequest, afterwards?: () => void): CorValue | undefined {
    const { parts, isCancelled } = this.context;
    const { threw, value } = runFuncEval(parts, {
      ...request,
      isCancelled,
      needsFinalizer: this.options.needsFinalizer,
    });
    afterwards?.();
    if (!threw) return value;
    throw value ? this.thrown(value) : noResult(request.name);
  }

  private nativeTypes(types: readonly Type[]): CorType[] & Disposable {
    const natives = disposableList<CorType>([]);
    for (const type of types) natives.push(this.context.parts.target.runtimeTypes.toNative(type));
    return natives;
  }

  /** Takes over `result`. */
  private valueOf(result: CorValue, type: Type): Value {
    const { overlay } = this.passing;
    if (result instanceof CorHandle && type.kind !== 'byref') {
      this.context.own(result);
      if (!isReferenceType(type)) return this.unboxed(result, type);
      return overlay.root(type, () => ({ bytes: addressBytes(result.referent ?? (0 as Address)) }));
    }
    using plain = result;
    const { referent } = plain;
    if (type.kind !== 'byref' || referent === undefined) return overlay.holding(type, plain.bytes());
    // No handle can follow a `ref`, so what it refers to is copied.
    return this.copyOf(type.target, overlay.read(referent, overlay.sizeOf(type.target)));
  }

  private copyOf(type: Type, bytes: Buffer): Value {
    const { overlay } = this.passing;
    const snapshot = new Snapshot(overlay.target, type, bytes);
    this.context.own(snapshot);
    return snapshot.valueIn(overlay);
  }

  /** A struct comes in a box, and a nullable one as C# would box it. */
  private unboxed(box: CorHandle, type: Type): Value {
    const { overlay } = this.passing;
    const nullable = type.kind === 'named' && type.nullableOf ? type : undefined;
    if (nullable && !box.referent) return overlay.nullable(nullable, undefined);
    const boxed = box.referent ? overlay.typeAt(box.referent) : type;
    const value = overlay.root(boxed, () => ({ bytes: boxedIn(overlay, box, boxed) }));
    if (nullable && boxed !== nullable) return overlay.nullable(nullable, value);
    boxes.set(value.place, box);
    return value;
  }

  private thrown(result: CorValue): Thrown<Value> {
    const { invoker, target } = this.context.scope;
    const base = target.types.core('System.Exception');
    const exception = this.valueOf(result, base).actual;
    const getter = namedPart(exception.type)?.ancestor(base.fullName) && findMethod(base, 'get_Message', 0);
    const message = (getter && attempt(() => invoker.invoke(getter, exception, []))) ?? exception.findField('_message');
    return new Thrown(exception, typeName(exception.type), message?.isNull === false ? message.text() : undefined);
  }
}
