import { attempt } from '../../../errors/failure';
import type { IlOffset } from '../../../metadata/tokens';
import { isAwaiterField, isBuilderField } from '../../../target/generated-variables';
import type { Address } from '../../../target/memory';
import type { Target } from '../../../target/target';
import { instanceFields } from '../../../target/types/fields';
import { typeName } from '../../../target/types/names';
import { type Field, Method, type NamedType } from '../../../target/types/type';
import type { Overlay } from '../../../values/overlay';
import { Snapshot } from '../../../values/snapshot';
import type { Value } from '../../../values/value';
import { variablesOfSuspended } from '../../../values/variables';
import { findObject } from '../find-object';
import type { AsyncCall, AsyncMethod, KeptCall, ResultSink } from '../model';
import { resumeOffsetOf } from './suspension';

/** Of `ConfigureAwaitOptions`. */
const suppressThrowing = 2;

/** A state machine is a class in a Debug build, and a struct in a Release build. */
export class MachineCall implements AsyncCall {
  constructor(
    private readonly target: Target,
    readonly method: AsyncMethod,
    readonly machine: Value,
    readonly type: NamedType,
  ) {}

  get body(): Method {
    return new Method(this.type, this.method.body);
  }

  get address(): Address {
    return this.type.isValueType ? this.machine.place.address : this.machine.objectAddress;
  }

  get hasWaited(): boolean {
    return this.box !== undefined;
  }

  get sink(): ResultSink | undefined {
    if (this.method.isIterator)
      return { kind: 'source', source: this.machine.field('<>v__promiseOfValueOrEnd'), iterator: this };
    const task = this.box;
    return task && { kind: 'task', task };
  }

  get awaitOffset(): IlOffset | undefined {
    return resumeOffsetOf(this.machine, this.type, this.method.body);
  }

  /** The fields for its other awaits are cleared. */
  get awaited(): AsyncCall['awaited'] {
    for (const field of this.type.fields) {
      const awaiter = isAwaiterField(field.name) ? this.machine.fieldOf(field) : undefined;
      const task = awaiter?.findField('m_task') ?? awaiter?.findField('_value')?.findField('_obj');
      if (task?.isNull !== false) continue;
      return { task, suppressesThrowing: ((awaiter?.findField('m_options')?.number() ?? 0) & suppressThrowing) !== 0 };
    }
    return { suppressesThrowing: false };
  }

  get customBuilder(): string | undefined {
    const name = this.builder && typeName(this.builder.type);
    return name?.startsWith('System.') ? undefined : name;
  }

  /** The object that it lives in: its state machine where that is a class, and otherwise its box, once it has one. */
  get object(): Value | undefined {
    return this.type.isValueType ? this.box : this.machine;
  }

  /** The same call, read through another value. */
  through(machine: Value): MachineCall {
    return new MachineCall(this.target, this.method, machine, this.type);
  }

  findObject(fits: (type: NamedType) => boolean): Value | undefined {
    const fields = instanceFields(this.type).map((field) => this.machine.fieldOf(field));
    return findObject(fields, fits);
  }

  keep(offset: IlOffset): KeptCall {
    const { object, type, body } = this;
    const kept = object && attempt(() => new Snapshot(this.target, object.type, object.bytes()));
    const machineIn = (overlay: Overlay): Value => {
      if (!kept) return overlay.root(type, () => this.machine.place.location);
      return type.isValueType ? kept.valueIn(overlay).field('StateMachine') : kept.valueIn(overlay);
    };
    return {
      variables: (overlay) => variablesOfSuspended(overlay, machineIn(overlay), body, offset),
      [Symbol.dispose]: () => kept?.[Symbol.dispose](),
    };
  }

  private get builder(): Field | undefined {
    return this.type.fields.find(({ name }) => isBuilderField(name));
  }

  /** Its task, or its pooled box. There is none before its first suspension. */
  private get box(): Value | undefined {
    const builder = this.builder && this.machine.fieldOf(this.builder);
    const task = builder?.findField('m_task') ?? builder?.findField('_builder')?.findField('m_task');
    return task?.isNull === false ? task : undefined;
  }
}
