// The runtime takes each argument as one of its own values: a literal for a primitive, a handle for an object, and a
// place in the program's memory for a struct or a `ref`.
import type { CorEval } from '../../cordebug/eval';
import { ElementType } from '../../cordebug/type';
import type { CorHandle, CorValue } from '../../cordebug/value';
import { cannotPass } from '../../errors/calls';
import { attempt } from '../../errors/failure';
import { platform } from '../../platform';
import type { Frame } from '../../target/frame';
import type { Slot } from '../../target/frame-slots';
import { type Address, ObjectLayout, offsetAddress } from '../../target/memory';
import type { Target } from '../../target/target';
import { isRefLike } from '../../target/types/fields';
import { typeName } from '../../target/types/names';
import { isReferenceType, type NamedType, type Type } from '../../target/types/type';
import { isBlockAddress } from '../../values/blocks';
import type { Overlay } from '../../values/overlay';
import type { ScalarName } from '../../values/scalars';
import { scalarName, type Value } from '../../values/value';
import { type Blank, type MarshalledValue, valueAt } from './marshalling';

/** What an argument needs of the func-eval that it is for. */
export interface Passing {
  readonly overlay: Overlay;
  readonly frame: Frame | undefined;
  readonly pack: (value: Value) => MarshalledValue;
  readonly make: (blank: Blank) => CorHandle;
}

/** One argument, from before the first of the func-evals that make its objects until after the func-eval itself. */
export interface Argument extends Disposable {
  prepare?(): void;
  /** To be asked for when no more func-evals come before the one that it is for. */
  native(evaluation: CorEval): CorValue;
  /** Brings back what the method did to it. */
  afterwards?(): void;
}

// The runtime has no literal of a native integer or a pointer, and takes a `long` for one.
// prettier-ignore
const elementTypes: Record<ScalarName, number> = {
  bool: 0x02, char: 0x03, sbyte: 0x04, byte: 0x05, short: 0x06, ushort: 0x07, int: 0x08, uint: 0x09, long: 0x0a,
  ulong: 0x0b, float: 0x0c, double: 0x0d, nint: 0x0a, nuint: 0x0b,
};

function primitiveKind(type: Type): number | undefined {
  const isPointer = type.kind === 'pointer' || (type.kind === 'opaque' && type.shape === 'functionPointer');
  const name = isPointer ? 'nint' : scalarName(type);
  return name && elementTypes[name];
}

/** Where the value is, if that is in the program's own memory. */
export function addressInProgram({ place: { location } }: Value): Address | undefined {
  return 'address' in location && !isBlockAddress(location.address) ? location.address : undefined;
}

const holdingNothing = (native: Argument['native']): Argument => ({ native, [Symbol.dispose]: () => undefined });

/** For a struct that a func-eval has given: the box that it lives in, where later func-evals on it must find it. */
export const boxes = new WeakMap<Value['place'], CorHandle>();

export const boxedIn = ({ target }: Overlay, box: CorHandle, type: Type): Buffer =>
  target.memory.read(dataOf(box), target.layouts.sizeOf(type));

const dataOf = (box: CorHandle): Address => offsetAddress(box.referent ?? (0 as Address), ObjectLayout.boxedValue);

/** `this`, which a struct's method gets by reference. */
export function receiverArgument(passing: Passing, receiver: Value, owner: NamedType): Argument {
  if (isReferenceType(receiver.type)) return reference(passing, receiver);
  const isCopy = !owner.isValueType || scalarName(receiver.type) !== undefined;
  return isCopy ? reference(passing, passing.overlay.box(receiver)) : struct(passing, receiver, true);
}

export function parameterArgument(passing: Passing, given: Value, parameter: Type): Argument {
  const isByRef = parameter.kind === 'byref';
  const value = given.type.kind === 'byref' ? given.dereference() : given;
  if (isReferenceType(parameter) && !isReferenceType(value.type)) return reference(passing, passing.overlay.box(value));
  const kind = isReferenceType(value.type) ? ElementType.object : primitiveKind(value.type);
  if (kind === undefined) return (!isByRef && oddSized(passing, value)) || struct(passing, value, isByRef);
  if (isByRef && addressInProgram(value) !== undefined) {
    return holdingNothing(() => valueAt(passing.overlay.target, value.place.address, kind));
  }
  if (kind === ElementType.object) return reference(passing, value);
  const bytes = Buffer.from(value.bytes());
  return holdingNothing((evaluation) => evaluation.literal(kind, bytes));
}

/**
 * For a struct of some sizes the runtime would give the method its address in place of its contents. It does not check
 * a literal against the parameter, so the bytes go as a `long`.
 */
function oddSized({ overlay }: Passing, value: Value): Argument | undefined {
  if (!platform.callingConvention.isMispassedByFuncEval(overlay.sizeOf(value.type))) return undefined;
  const bytes = Buffer.concat([value.bytes()], 8);
  return holdingNothing((evaluation) => evaluation.literal(elementTypes.long, bytes));
}

function reference({ pack, make }: Passing, value: Value): Argument {
  const marshalled = pack(value);
  return {
    prepare: () => marshalled.prepare(make),
    native: (evaluation) => marshalled.handle?.share() ?? evaluation.null(),
    [Symbol.dispose]: () => marshalled[Symbol.dispose](),
  };
}

/** The runtime names no struct by its address alone. Unless it is a variable of the frame, it is passed in a box. */
function struct(passing: Passing, value: Value, mayChange: boolean): Argument {
  const { overlay, frame, pack, make } = passing;
  const { type } = value;
  const own = boxes.get(value.place);
  if (own) return holdingNothing(() => own.dereference());
  const address = addressInProgram(value);
  const variable = frame && address !== undefined ? variableAt(overlay.target, frame, address, type) : undefined;
  if (variable) return holdingNothing(variable);
  if (type.kind !== 'named' || isRefLike(type)) throw cannotPass(typeName(type));

  const marshalled = pack(value);
  let box: CorHandle | undefined;
  const requireBox = (): CorHandle => (box ??= make({ kind: 'object', type }));
  return {
    prepare() {
      marshalled.prepare(make);
      marshalled.writeTo(dataOf(requireBox()));
    },
    native: () => requireBox().dereference(),
    afterwards() {
      if (!mayChange || address === undefined) return;
      const bytes = boxedIn(overlay, requireBox(), type);
      // The method may have changed the struct itself by another way, which an untouched copy must not undo.
      if (bytes.equals(marshalled.bytes)) return;
      using changed = pack(overlay.holding(type, bytes));
      changed.writeTo(value.place.address);
    },
    [Symbol.dispose]() {
      marshalled[Symbol.dispose]();
      box?.[Symbol.dispose]();
    },
  };
}

/** The argument or local that is this very struct, or a `ref` to it. */
function variableAt(target: Target, frame: Frame, address: Address, type: Type): (() => CorValue) | undefined {
  const { method, definition } = frame;
  const self = definition.isStatic ? [] : [method.owner.isValueType ? target.types.byRef(method.owner) : method.owner];
  const declared: [Slot['kind'], Type[]][] = [
    ['argument', [...self, ...method.parameterTypes]],
    ['local', method.body?.locals.map((local) => method.resolve(local)) ?? []],
  ];
  for (const [kind, types] of declared) {
    for (const [index, slotType] of types.entries()) {
      if ((slotType.kind === 'byref' ? slotType.target : slotType) !== type) continue;
      const open = (): CorValue => {
        using root = frame.root({ kind, index });
        return slotType.kind === 'byref' ? root.dereference() : root.share();
      };
      using found = attempt(open);
      if (found?.address === address) return open;
    }
  }
  return undefined;
}
