import { Com, CorObject, disposableList, interfaceId } from './com';

/** CorElementType, as far as it tells kinds of type apart. */
export const ElementType = {
  pointer: 0x0f,
  byRef: 0x10,
  valueType: 0x11,
  class: 0x12,
  array: 0x14,
  functionPointer: 0x1b,
  object: 0x1c,
  vector: 0x1d,
} as const;

/** A COR_TYPEID: the address of a loaded type's method table, which is also the first word of each of its objects. */
export type TypeId = number & { readonly brand: 'TypeId' };

const class2 = interfaceId('B008EA8D-7AB1-43f7-BB20-FBB5A04038AE');
const type2 = interfaceId('e6e91d79-693d-48bc-b417-8284b4f10fb5');
const ClassSlot = { getModule: 3, getToken: 4 };
const Class2Slot = { getParameterizedType: 3 };
const TypeSlot = { getType: 3, getClass: 4, typeParameters: 5, firstParameter: 6, getBase: 7, staticField: 8, rank: 9 };
const Type2Slot = { getTypeId: 3 };

export const pointersOf = (objects: readonly CorObject[]): BigUint64Array =>
  BigUint64Array.from(objects, (object) => BigInt(object.identity));

export class CorClass extends CorObject {
  get token(): number {
    return this.com.number(ClassSlot.getToken);
  }

  get moduleIdentity(): number {
    using module = this.com.object(ClassSlot.getModule);
    return module.pointer;
  }

  instantiate(isValueType: boolean, args: readonly CorType[]): CorType {
    using generic = this.com.as(class2);
    const kind = isValueType ? ElementType.valueType : ElementType.class;
    return new CorType(generic.object(Class2Slot.getParameterizedType, kind, args.length, pointersOf(args)));
  }
}

export class CorType extends CorObject {
  get elementType(): number {
    return this.com.number(TypeSlot.getType);
  }

  get rank(): number {
    return this.com.number(TypeSlot.rank);
  }

  /** Fails for a type that the runtime has not loaded. */
  get id(): TypeId {
    using identified = this.com.as(type2);
    const id = new BigUint64Array(2);
    identified.call(Type2Slot.getTypeId, id);
    return Number(id[0]) as TypeId;
  }

  class(): CorClass {
    return new CorClass(this.com.object(TypeSlot.getClass));
  }

  base(): CorType | undefined {
    const base = this.com.optionalObject(TypeSlot.getBase);
    return base && new CorType(base);
  }

  args(): CorType[] & Disposable {
    return typeList(this.com.objects(TypeSlot.typeParameters));
  }

  /** What an array holds, or a pointer points at. */
  element(): CorType {
    return new CorType(this.com.object(TypeSlot.firstParameter));
  }

  /** An ICorDebugValue. The frame tells which thread's copy of a thread static is meant. */
  staticField(token: number, frame: CorObject | undefined): Com {
    return this.com.object(TypeSlot.staticField, token, frame?.identity ?? 0);
  }
}

export const typeList = (types: Com[]): CorType[] & Disposable =>
  disposableList(types.map((type) => new CorType(type)));
