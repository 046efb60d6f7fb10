// A delegate has the fields that the runtime would give it. Its code pointer is either the program's, which only the
// runtime can name, or the address of an empty block that stands for a routine.
import { functionOfDelegate } from '../../cordebug/delegate';
import { attempt } from '../../errors/failure';
import { needsRuntime } from '../../errors/interpreter';
import { type Address, ObjectLayout, pointerSize } from '../../target/memory';
import type { Token } from '../../metadata/tokens';
import { Method, namedPart } from '../../target/types/type';
import type { Block } from '../blocks';
import { delegateFields } from '../delegate-fields';
import type { Overlay } from '../overlay';
import type { Started } from './activation';
import { methodBehind } from '../reflection-objects';
import { DynamicMethod, isDynamicMethod } from './dynamic-method';
import type { Machine } from './machine';
import { Routine } from './routine';
import { asAddress, longOf, type Slot } from './slots';

const routinesByBlock = new WeakMap<Block, Routine>();

/** What the code pointer of a delegate that the interpreter has made stands for. */
export function interpretedMethodAt({ blocks }: Overlay, pointer: Address): Method | undefined {
  const block = blocks.find(pointer);
  return block && routinesByBlock.get(block)?.method;
}

/** What a delegate for one method calls. An open one has no receiver. */
interface Binding {
  readonly routine: Routine;
  readonly receiver: Slot | undefined;
}

const mostBindings = 1024;

export class Delegates {
  private knownFields: ReturnType<typeof delegateFields> | undefined;
  private readonly pointers = new Map<Routine, Address>();
  private readonly bindings = new Map<Address, Binding>();

  constructor(private readonly machine: Machine) {}

  pointerTo(routine: Routine): Address {
    const known = this.pointers.get(routine);
    if (known) return known;
    const { blocks } = this.machine.overlay;
    const { owner, definition, methodArgs } = routine.method;
    const found = blocks.once(`code ${owner.id} ${definition.token} ${methodArgs.map(({ id }) => id).join()}`, () => {
      const pointer = blocks.addShared(Buffer.alloc(0));
      routinesByBlock.set(blocks.at(pointer), routine);
      return pointer;
    });
    this.pointers.set(routine, found);
    return found;
  }

  routineAt(pointer: Address): Routine {
    const { overlay } = this.machine;
    const routine = overlay.owns(pointer) ? routinesByBlock.get(overlay.blocks.at(pointer)) : undefined;
    if (!routine) throw needsRuntime('a call through a function pointer');
    return routine;
  }

  /** The constructor of every delegate type. */
  bind(delegate: Address, target: Address, pointer: Address): void {
    const { objects } = this.machine;
    const isOpen = target === 0 && this.routineAt(pointer).method.definition.isStatic;
    objects.setField(delegate, '_target', isOpen ? delegate : target);
    objects.setField(delegate, '_methodPtr', pointer);
    if (isOpen) objects.setField(delegate, '_methodPtrAux', pointer);
  }

  /** One of the same type as `like` that calls the first `count` delegates of the array `list`. */
  combined(like: Address, list: Address, count: number): Address {
    const { objects, types } = this.machine;
    const fields = delegateFields(types);
    const delegate = objects.clone(like);
    objects.setField(delegate, '_target', delegate);
    // The framework takes one that has no second pointer for a single method bound to its target.
    objects.setField(delegate, '_methodPtrAux', objects.field(like, '_methodPtr'));
    objects.setField(delegate, fields.list, list);
    objects.setField(delegate, fields.count, count as Address);
    return delegate;
  }

  /** False too where only the runtime could tell. */
  haveOneStaticMethod(left: Address, right: Address): boolean {
    const { objects, types } = this.machine;
    const codeOf = (delegate: Address): number =>
      objects.field(delegate, delegateFields(types).count) === 0 ? objects.field(delegate, '_methodPtrAux') : 0;
    return codeOf(left) !== 0 && codeOf(left) === codeOf(right);
  }

  /** `args` start with the delegate, and are taken over. */
  invoke(args: Slot[]): Started {
    const delegate = asAddress(args[0] ?? 0);
    const known = this.bindings.get(delegate);
    if (known) return this.start(known, args);
    const { objects, heap, types } = this.machine;
    const fields = (this.knownFields ??= delegateFields(types));
    const list = objects.field(delegate, fields.list);
    if (list === 0 || objects.typeOf(list).kind !== 'array') return this.start(this.bindingOf(delegate), args);
    const count = objects.field(delegate, fields.count);
    let result: Slot | undefined;
    for (let index = 0; index < count; index++) {
      const binding = this.bindingOf(heap.loadAddress(objects.elements(list), index * pointerSize));
      result = this.machine.finish(this.start(binding, [...args]));
    }
    return result;
  }

  private start({ routine, receiver }: Binding, args: Slot[]): Started {
    if (receiver === undefined) args.shift();
    else args[0] = receiver;
    if (routine.argumentCount !== args.length) throw needsRuntime(`a delegate to ${routine.name}`);
    const isDispatched = receiver === undefined && routine.isVirtual && !routine.method.owner.isValueType;
    return isDispatched ? this.machine.startVirtual(routine, args) : this.machine.start(routine, args);
  }

  private bindingOf(delegate: Address): Binding {
    const { objects, overlay } = this.machine;
    const pointer = objects.field(delegate, '_methodPtr');
    const target = objects.field(delegate, '_methodPtrAux') === 0 ? objects.field(delegate, '_target') : undefined;
    const routine = overlay.owns(pointer)
      ? this.routineAt(pointer)
      : overlay.blocks.once(`delegate ${delegate}`, () =>
          Routine.of(this.recorded(delegate) ?? this.inProgram(delegate, target)),
        );
    const { owner, definition } = routine.method;
    const isBoxed = owner.isValueType && !definition.isStatic;
    const receiver = target === undefined ? undefined : longOf(target + (isBoxed ? ObjectLayout.boxedValue : 0));
    const binding = { routine, receiver };
    // A query may make a delegate for each item.
    if (this.bindings.size === mostBindings) this.bindings.clear();
    this.bindings.set(delegate, binding);
    return binding;
  }

  /** A delegate that reflection has made, or has been asked about, keeps the object for its method. */
  private recorded(delegate: Address): Method | undefined {
    const { objects, overlay, target } = this.machine;
    const info = overlay.reference(objects.typeOf(delegate), delegate).field(delegateFields(target.types).method);
    if (isDynamicMethod(info)) return new DynamicMethod(target, info);
    // That of a virtual method may be the one that the target overrides.
    const method = methodBehind(target, info);
    return method?.definition.isVirtual ? undefined : method;
  }

  /** The runtime names the method without generic arguments. Those of its type can be had from the target. */
  private inProgram(delegate: Address, target: Address | undefined): Method {
    const { objects, types, target: program } = this.machine;
    using value = program.process.objectAt(delegate);
    using code = attempt(() => functionOfDelegate(value));
    const module = code && program.modules.findAny(code.moduleIdentity);
    const definition = code && attempt(() => module?.metadata.method(code.token as Token));
    if (!module || !definition) throw needsRuntime('a delegate to code that was emitted at run time');
    const lineage = target && !definition.isStatic ? namedPart(objects.typeOf(target))?.lineage : undefined;
    const owner =
      definition.owner.genericParameters.length === 0
        ? types.named(module, definition.owner)
        : lineage?.find((type) => type.definition === definition.owner);
    if (!owner || definition.genericParameters.length > 0) throw needsRuntime('a delegate to a generic method');
    return new Method(owner, definition);
  }
}
