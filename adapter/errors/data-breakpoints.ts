import { Failure } from './failure';

const refusal = (message: string): Failure => new Failure('user', message);
const instead = 'Watch a field or an automatic property.';

/** Why something can have no data breakpoint. */
export const cannotWatch = {
  local: (name: string): Failure =>
    refusal(`${name} lives on the stack, and only what is on the heap or static can be watched. ${instead}`),
  element: (name: string): Failure =>
    refusal(`${name} is in an array or a buffer, which cannot be watched. ${instead}`),
  throughRef: (name: string): Failure =>
    refusal(
      `${name} is reached through a ref or a pointer that leads into no object. Watch a field by way of its object or its type.`,
    ),
  boxed: (name: string): Failure => refusal(`${name} is in a boxed struct. Watch a field of a class, or a static.`),
  computed: (name: string): Failure => refusal(`${name} is computed, not stored. Watch a field that it is made from.`),
  constant: (name: string): Failure => refusal(`${name} is a constant, which never changes.`),
  threadStatic: (name: string): Failure =>
    refusal(`${name} is thread-static, and so a variable of its own on each thread. That cannot be watched.`),
  added: (name: string): Failure =>
    refusal(`Hot Reload has added ${name}, so it is not stored in its object. Restart the program to watch it.`),
  emitted: (name: string): Failure => refusal(`${name} belongs to emitted code, in which no breakpoint can be set.`),
  everyStruct: (name: string): Failure =>
    refusal(
      `${name} is part of a struct, whose copies cannot be told apart. Watch it in the field that holds the struct.`,
    ),
  openStatic: (name: string): Failure =>
    refusal(`${name} is a static of a generic type. While the program is stopped, name it with its type arguments.`),
  noMember: (type: string, member: string): Failure => refusal(`${type} has no field or automatic property ${member}.`),
  needsStop: (name: string): Failure =>
    refusal(`${name} can be watched only once the program is stopped. Until then, write Type.Member.`),
  address: (): Failure => refusal(`An address cannot be watched, as the collector moves objects. ${instead}`),
  reads: (): Failure => refusal('A data breakpoint can stop at a write, and not at a read.'),
  unknownId: (): Failure => refusal('This data breakpoint is of an object in another run. Set it again.'),
};

export const dataNotes = {
  everyInstance: (name: string): string => `${name} of every instance`,
  noType: (name: string): string => `No module loaded so far has ${name}.`,
  optimized: (module: string): string =>
    `${module} is optimized. A write by a call that is already under way may be reported only at the next stop.`,
  collected: (name: string): string => `The object of ${name} has been collected, so its data breakpoint has ended.`,
  unloaded: (name: string): string => `The assembly of ${name} has been unloaded, so its data breakpoint has ended.`,
  collectedValue: 'an object that has since been collected',
  changed: (name: string, from: string, to: string, object: string | undefined): string =>
    `${name} changed from ${from} to ${to}${from === to ? ' (which only looks the same)' : ''}${object === undefined ? '' : ` in ${object}`}`,
  caught: (change: string, method: string | undefined, rivals: readonly number[]): string =>
    `${change}${method ? `, in ${method}` : ''}.` +
    (rivals.length > 0 ? ` A call on thread ${rivals.join(' or ')} may have made this change instead.` : ''),
  missed: (change: string): string =>
    `${change} before this stop. The write could not be caught: it was made by reflection, or by emitted, unsafe, native or inlined code.`,
  moreMissed: (count: number): string => `${count} more changes could not be caught.`,
  evaluated: (change: string): string => `${change}, by code that ran for an evaluation.`,
};
