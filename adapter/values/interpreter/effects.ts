// Nearly all code writes to something that was there before it: a cached delegate, a buffer that is reused, a value that
// is computed on first use. Whether an expression changes the program is therefore told by who writes, and for whom.
import type { Address } from '../../target/memory';
import { isFramework } from '../../target/types/definitions';
import type { Field } from '../../target/types/type';
import { isBlockAddress } from '../blocks';
import type { Activation } from './activation';
import type { Machine } from './machine';
import type { Routine } from './routine';

/**
 * `incidental` is what a getter, a `ToString` or a static constructor writes, which nobody has asked for. The caches of
 * the compiler and of the framework count as `none`.
 */
export type Effect = 'none' | 'incidental' | 'change';

/** The framework's classes that write to their own caches and buffers, unless they are told to copy somewhere. */
const cachingTypes =
  /^System\.(String$|Convert$|Enum$|(Runtime)?Type$|Uri$|TimeZoneInfo$|IO\.Path$|Globalization\.|Text\.RegularExpressions\.|Text\.Json\.JsonSerializer$|Runtime\.CompilerServices\.DefaultInterpolatedStringHandler$)/;
const copyingMethods = /CopyTo$|^Try(Format|Write|To|From)/;
const describingMethods = /(^|\.)(ToString|GetHashCode|\.cctor)$/;
const lookingMethods = /(^|\.)(get_\w+|GetEnumerator)$/;

/** With more places than this, nobody looks whether each has its old contents again. */
const mostCompared = 64;

type Role = 'caches' | 'looks' | 'sets' | 'other';

const roles = new WeakMap<Routine, Role>();

function findRole({ method: { owner, definition }, isFramework }: Routine): Role {
  const { name } = definition;
  if (/(^|\.)set_/.test(name)) return 'sets';
  if (describingMethods.test(name)) return isFramework || owner.definition.name.startsWith('<') ? 'caches' : 'looks';
  if (isFramework && cachingTypes.test(owner.fullName) && !copyingMethods.test(name)) return 'caches';
  return lookingMethods.test(name) ? 'looks' : 'other';
}

function roleOf(routine: Routine): Role {
  let role = roles.get(routine);
  if (!role) roles.set(routine, (role = findRole(routine)));
  return role;
}

function effectOfWrite(writer: Activation | undefined, isFrameworkStatic: boolean): Effect {
  let effect: Effect = 'change';
  // What the framework calls back, such as a lambda, is no part of its caching.
  let isInFramework = true;
  let isSetter = false;
  for (let activation = writer; activation; activation = activation.caller) {
    const { routine } = activation;
    const role = roleOf(routine);
    isInFramework &&= routine.isFramework;
    if (isInFramework && role === 'sets') isSetter = true;
    else if (role === 'caches' && (isInFramework || !routine.isFramework)) effect = 'none';
    else if (role === 'looks' && effect === 'change') effect = 'incidental';
  }
  return effect === 'none' || (isFrameworkStatic && !isSetter) ? 'none' : effect;
}

/** Follows what one invocation writes to the program's own memory. */
export class Effects {
  private hasIncidental = false;
  /** Their sizes, by address. */
  private readonly changed = new Map<Address, number>();
  private readonly statics = new Map<Address, 'generated' | 'framework'>();

  constructor(private readonly machine: Machine) {}

  /** A lock that is still held is a change too. */
  get overall(): Effect {
    const { overlay, locks } = this.machine;
    const before = overlay.child();
    const isChanged =
      locks.isHoldingAny ||
      this.changed.size > mostCompared ||
      [...this.changed].some(([address, size]) => !overlay.read(address, size).equals(before.read(address, size)));
    return isChanged ? 'change' : this.hasIncidental ? 'incidental' : 'none';
  }

  /** To be told of each static field that is used. */
  locate({ owner }: Field, address: Address): void {
    if (owner.definition.name.startsWith('<') || owner.module.isOurs) this.statics.set(address, 'generated');
    else if (isFramework(owner.module)) this.statics.set(address, 'framework');
  }

  /** For a constructor that runs in the overlay. The objects that it makes are new here, but are the program's state. */
  initialise(routine: Routine): void {
    this.hasIncidental ||= roleOf(routine) === 'looks';
  }

  write(address: Address, size: number): void {
    const { overlay, current } = this.machine;
    // A block without a writer stands for something of the program's, such as a static that it has yet to set aside.
    if ((isBlockAddress(address) && overlay.blocks.at(address).writer) || this.changed.size > mostCompared) return;
    const owner = this.statics.get(address);
    if (owner === 'generated') return;
    const effect = effectOfWrite(current, owner === 'framework');
    if (effect === 'change') this.changed.set(address, Math.max(size, this.changed.get(address) ?? 0));
    else this.hasIncidental ||= effect === 'incidental';
  }
}
