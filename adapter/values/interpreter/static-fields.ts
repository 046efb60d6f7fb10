// A static field is the program's own where the runtime has set one aside, and otherwise a block of zeros. A static
// constructor that the program has not run yet runs in the overlay, like any other code.
import { interrupted, waits } from '../../errors/interpreter';
import { staticConstructorFailed } from '../../errors/values';
import type { Address } from '../../target/memory';
import { isThreadStatic } from '../../target/statics';
import { findMethod } from '../../target/types/members';
import { typeName } from '../../target/types/names';
import type { Field, NamedType } from '../../target/types/type';
import type { Machine } from './machine';
import { Routine } from './routine';
import { setUp } from './set-ups';
import { bytesOf, int32 } from './storage';

const Progress = { notStarted: 0, running: 1, done: 2 } as const;

export class StaticFields {
  private readonly addresses = new Map<Field, Address>();
  private readonly initialised = new Set<NamedType>();

  constructor(private readonly machine: Machine) {}

  addressOf(field: Field): Address {
    let address = this.addresses.get(field);
    if (address === undefined) {
      if (field.definition.rva === undefined) this.initialise(field.owner);
      const thread = isThreadStatic(field) ? this.machine.threadId : 0;
      const name = `static ${field.owner.id} ${field.definition.token} ${thread}`;
      address = this.machine.overlay.blocks.once(name, () => this.find(field));
      this.addresses.set(field, address);
      this.machine.effects?.locate(field, address);
    }
    return address;
  }

  /** Runs the static constructor, unless the program or an invocation that this one builds on has. */
  initialise(type: NamedType): void {
    if (this.initialised.has(type)) return;
    this.initialised.add(type);
    const { heap, overlay, frame, effects } = this.machine;
    const pending = overlay.blocks.once(`constructor ${type.id} ${frame?.threadId}`, () =>
      this.pendingConstructor(type),
    );
    if (!pending || heap.loadInt(pending.progress) !== Progress.notStarted) return;
    const { routine, progress } = pending;
    effects?.initialise(routine);
    const run = (machine: Machine): undefined => {
      machine.overlay.write(progress, bytesOf(int32, Progress.running));
      machine.withoutThrowing(() => machine.call(routine, []));
      machine.overlay.write(progress, bytesOf(int32, Progress.done));
    };
    // The program's own constructors may read what the getter has written so far.
    if (routine.isFramework) setUp(this.machine, `statics ${type.id}`, run);
    else run(this.machine);
  }

  private pendingConstructor(type: NamedType): { routine: Routine; progress: Address } | undefined {
    const constructor = findMethod(type, '.cctor', 0);
    if (!constructor || this.isInitialisedInProgram(type)) return undefined;
    const { blocks } = this.machine.overlay;
    const progress = blocks.once(`progress ${type.id}`, () => blocks.addShared(Buffer.alloc(int32.size)));
    return { routine: Routine.of(constructor), progress };
  }

  private isInitialisedInProgram(type: NamedType): boolean {
    const state = this.machine.target.statics.initialisation(type, this.machine.frame);
    // Only the runtime has the exception that the constructor threw.
    if (state === 'failed') throw interrupted(staticConstructorFailed(typeName(type)));
    if (state === 'running') throw waits();
    return state === 'done';
  }

  private find(field: Field): Address {
    const { target, overlay, frame } = this.machine;
    const { owner, definition, type } = field;
    const { size } = this.machine.storageOf(type);
    if (definition.rva !== undefined) return overlay.blocks.addShared(owner.module.image.bytesAt(definition.rva, size));
    const location = target.statics.storage(field, frame) ?? { bytes: Buffer.alloc(size) };
    return 'address' in location ? location.address : overlay.blocks.addShared(location.bytes);
  }
}
