// Ties types to the `RuntimeType` objects and method tables by which interpreted code knows them. Code compares these
// by reference, so the program's own are used wherever it has them, and stand-ins only where it has none yet.
import { attempt } from '../../errors/failure';
import { needsRuntime } from '../../errors/interpreter';
import { MethodTable, TypeDesc, typeObjectOffsets } from '../../runtime/structures';
import { type Address, addressBytes, pointerSize } from '../../target/memory';
import { handleOfDefinition, typeWithHandle } from '../../target/types/handles';
import { typeName } from '../../target/types/names';
import { knownField } from '../../target/types/private-fields';
import { isComplete, type NamedType, type Type } from '../../target/types/type';
import type { Machine } from './machine';

/** The runtime or the program is all but sure to have asked for the object of one of these. */
const commonTypes = [
  'System.Object',
  'System.String',
  'System.Int32',
  'System.Char',
  'System.Byte',
  'System.RuntimeType',
];

export class TypeObjects {
  private readonly objects = new Map<Type, Address>();
  private knownRuntimeType: NamedType | undefined;

  constructor(private readonly machine: Machine) {}

  /** The method table. That of a type which is not loaded has no bytes, so code that reads it is declined. */
  handleFor(type: Type): Address {
    const { overlay, target } = this.machine;
    if (type.kind === 'pointer' || type.kind === 'byref' || type.kind === 'opaque') {
      throw needsRuntime(`the type ${typeName(type)}`);
    }
    return overlay.blocks.once(`handle ${type.id}`, () => {
      const isDefinition =
        type.kind === 'named' && type.args.length > 0 && type === target.types.named(type.module, type.definition);
      const id: number | undefined = isDefinition ? handleOfDefinition(target, type) : target.runtimeTypes.idOf(type);
      return (id as Address | undefined) ?? overlay.blocks.addShared(Buffer.alloc(0), type);
    });
  }

  withHandle(handle: Address): Type {
    const { overlay, target } = this.machine;
    if (overlay.owns(handle)) return overlay.typeAt(handle);
    const type = handle % pointerSize === TypeDesc.tag ? undefined : typeWithHandle(target, handle);
    if (!type) throw needsRuntime('a type that only reflection knows');
    return type;
  }

  objectFor(type: Type): Address {
    let object = this.objects.get(type);
    if (object === undefined) {
      object = this.machine.overlay.blocks.once(`type ${type.id}`, () => this.inProgram(type) ?? this.standIn(type));
      this.objects.set(type, object);
    }
    return object;
  }

  /** The type that a `RuntimeType` stands for. */
  typeOf(object: Address): Type {
    return this.withHandle(this.machine.objects.field(object, 'm_handle'));
  }

  /** Whether it stands in for a generic definition whose method table was not found. The program may have its own. */
  mayHaveTwin(object: Address): boolean {
    const { overlay, objects } = this.machine;
    const type = overlay.blocks.find(object)?.type;
    if (type === undefined || type !== this.runtimeType) return false;
    return overlay.owns(objects.field(object, 'm_handle')) && !isComplete(this.typeOf(object));
  }

  /** For two references with different addresses: whether they would be one object in the program. */
  areOne(left: Address, right: Address): boolean {
    if (!this.mayHaveTwin(left) && !this.mayHaveTwin(right)) return false;
    return this.isRuntimeType(left) && this.isRuntimeType(right) && this.typeOf(left) === this.typeOf(right);
  }

  /** False for null, and for a `Type` of the program's own making. */
  isRuntimeType(object: Address): boolean {
    return object !== 0 && this.machine.objects.typeOf(object) === this.runtimeType;
  }

  private get runtimeType(): NamedType {
    return (this.knownRuntimeType ??= this.machine.types.core('System.RuntimeType'));
  }

  private inProgram(type: Type): Address | undefined {
    const { overlay, types, target } = this.machine;
    if (overlay.owns(this.handleFor(type))) return undefined;
    // A wrong offset could read null, which looks like a type with no object yet. So on a newer runtime, one object
    // must be found first.
    const showsOne = (): boolean => commonTypes.some((name) => attempt(() => this.stored(types.core(name))));
    const { profile } = target;
    if (!profile.confirms('typeObjects', () => !profile.isNewer || showsOne())) {
      throw needsRuntime(`the type ${typeName(type)}`);
    }
    return this.stored(type);
  }

  private stored(type: Type): Address | undefined {
    const { heap, target } = this.machine;
    const auxiliaryData = heap.loadAddress(this.handleFor(type), MethodTable.auxiliaryData);
    const stored = heap.loadAddress(auxiliaryData, target.profile.pick(typeObjectOffsets));
    if (stored === 0) return undefined;
    // The low bit may be a tag. A collectible type has a handle here, which fails the check.
    const object = (stored - (stored % 2)) as Address;
    if (attempt(() => this.isRuntimeType(object) && this.typeOf(object) === type)) return object;
    throw needsRuntime(`the type ${typeName(type)}`);
  }

  private standIn(type: Type): Address {
    const { overlay, target } = this.machine;
    const { runtimeType } = this;
    const bytes = Buffer.alloc(target.layouts.objectSize(runtimeType));
    const field = knownField(runtimeType, 'm_handle');
    if (!field) throw needsRuntime(`the type ${typeName(type)}`);
    addressBytes(this.handleFor(type)).copy(bytes, target.layouts.offsetOf(field));
    return overlay.blocks.addShared(bytes, runtimeType);
  }
}
