import { disposableList } from '../../cordebug/com';
import { CorModule } from '../../cordebug/module';
import type { CorProcess } from '../../cordebug/process';
import { type CorClass, type CorType, ElementType, type TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { typeNotLoaded } from '../../errors/values';
import type { PrimitiveName } from '../../metadata/signatures';
import type { Token } from '../../metadata/tokens';
import type { Memory } from '../memory';
import type { Module } from '../module';
import type { Modules } from '../modules';
import { isMethodTable } from './method-tables';
import { typeName } from './names';
import type { Type } from './type';
import type { Types } from './types';

// prettier-ignore
const primitiveElements: Record<number, PrimitiveName> = {
  0x01: 'void', 0x02: 'bool', 0x03: 'char', 0x04: 'sbyte', 0x05: 'byte', 0x06: 'short', 0x07: 'ushort', 0x08: 'int',
  0x09: 'uint', 0x0a: 'long', 0x0b: 'ulong', 0x0c: 'float', 0x0d: 'double', 0x0e: 'string', 0x16: 'typedref',
  0x18: 'nint', 0x19: 'nuint', 0x1c: 'object',
};

/** Maps between our types, which come from metadata, and the runtime's ICorDebugType and COR_TYPEID. */
export class RuntimeTypes {
  private readonly byId = new Map<TypeId, Type>();
  private ids = new WeakMap<Type, TypeId>();

  constructor(
    private readonly process: CorProcess,
    private readonly memory: Memory,
    private readonly modules: Modules,
    private readonly types: Types,
  ) {}

  /** Nothing where `id` is not a type's, as in a corrupt object. */
  withId(id: TypeId): Type | undefined {
    const known = this.byId.get(id);
    if (known || !this.mayBeType(id)) return known;
    const type = attempt(() => {
      using native = this.process.typeOf(id);
      return this.from(native, id);
    });
    if (type) {
      this.byId.set(id, type);
      this.ids.set(type, id);
    }
    return type;
  }

  /** Nothing until the runtime has loaded the type. */
  idOf(type: Type): TypeId | undefined {
    const known = this.ids.get(type);
    if (known !== undefined) return known;
    const id = attempt(() => {
      using native = this.toNative(type);
      return native.id;
    });
    if (!id) return undefined;
    this.ids.set(type, id);
    return id;
  }

  /** `id` is the type's, if it was found by that. */
  from(native: CorType, id?: TypeId): Type {
    const kind = native.elementType;
    const primitive = primitiveElements[kind];
    if (primitive) return this.types.primitive(primitive);
    if (kind === ElementType.class || kind === ElementType.valueType) return this.fromNamed(native, id);
    if (kind === ElementType.functionPointer) return this.types.opaque('delegate*', 'functionPointer');
    using nativeElement = native.element();
    const element = this.from(nativeElement);
    if (kind === ElementType.pointer) return this.types.pointer(element);
    if (kind === ElementType.byRef) return this.types.byRef(element);
    return this.types.array(element, native.rank, kind === ElementType.vector);
  }

  toNative(type: Type): CorType {
    if (type.kind === 'opaque') throw typeNotLoaded(typeName(type));
    if (type.kind === 'named') {
      using args = disposableList<CorType>([]);
      for (const arg of type.args) args.push(this.toNative(arg));
      using definition = type.module.native.class(type.definition.token);
      return definition.instantiate(type.isValueType, args);
    }
    using element = this.toNative(type.kind === 'array' ? type.element : type.target);
    if (type.kind !== 'array') {
      return this.process.composeType(type.kind === 'pointer' ? ElementType.pointer : ElementType.byRef, element);
    }
    return this.process.composeType(type.isVector ? ElementType.vector : ElementType.array, element, type.rank);
  }

  /** To be called when a module unloads: the ids of its types will be given out again. */
  forget(): void {
    this.byId.clear();
    this.ids = new WeakMap();
  }

  /** If even `object` fails the check, the runtime's method tables have a layout that we do not know. */
  private mayBeType(id: TypeId): boolean {
    if (id === 0) return false;
    const { profile } = this.process;
    if (!profile.assumes('methodTables') || isMethodTable(this.memory, id)) return true;
    const sample = this.idOf(this.types.primitive('object'));
    if (sample !== undefined && !isMethodTable(this.memory, sample)) profile.refute('methodTables');
    return !profile.assumes('methodTables');
  }

  private fromNamed(native: CorType, id: TypeId | undefined): Type {
    using definition = native.class();
    const module = this.modules.findAny(definition.moduleIdentity) ?? this.moduleByTwin(native, definition, id);
    const row = module && attempt(() => module.metadata.typeDef(definition.token as Token));
    if (!module || !row) {
      return this.types.opaque('<unknown type>', native.elementType === ElementType.valueType ? 'struct' : 'class');
    }
    using args = native.args();
    return this.types.named(module, row, args.length > 0 ? args.map((arg) => this.from(arg)) : undefined);
  }

  /**
   * Before .NET 10, a type from GetTypeForTypeID has a second ICorDebugModule for its module, here called its twin. The
   * twin has the module's base address, but so has each copy of the file in another load context, and an emitted module
   * has none.
   */
  private moduleByTwin(native: CorType, definition: CorClass, id: TypeId | undefined): Module | undefined {
    using twin = CorModule.of(definition);
    const { baseAddress } = twin;
    const copies = twin.isDynamic
      ? this.modules.allEmitted
      : this.modules.withHidden.filter((module) => module.native.baseAddress === baseAddress);
    if (copies.length < 2 && !twin.isDynamic) return copies[0];
    using twinArgs = native.args();
    // The runtime refuses to instantiate a type of the real module with arguments that come from twins.
    const args = twinArgs.map((arg) => this.from(arg));
    const idIn = (module: Module): TypeId | undefined =>
      this.idOf(this.types.named(module, module.metadata.typeDef(definition.token as Token), args));
    // .NET 8 crashes when a generic type of a twin is asked for its id. Then the module is the only copy that has
    // loaded the type.
    const wanted = id ?? (args.length > 0 ? undefined : attempt(() => native.id));
    const loaded = copies.filter((module) => {
      const own = attempt(() => idIn(module));
      return own !== undefined && own === (wanted ?? own);
    });
    return loaded.length === 1 ? loaded[0] : undefined;
  }
}
