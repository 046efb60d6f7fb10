import { needsRuntime } from '../../../errors/interpreter';
import { holdsReferences } from '../../../target/types/fields';
import { isComplete, isReferenceType, type Type } from '../../../target/types/type';
import { finished } from '../activation';
import type { Routine, Step } from '../routine';
import { longOf, asAddress } from '../slots';
import { word } from '../storage';
import { arrayMethod } from './arrays';
import { loadField } from './fields';
import { fieldBehind } from './idioms';
import type { Linkers, Site } from './site';

/** After a `constrained.` prefix, a static method of an interface means the one that the type supplies. */
function staticCallee({ callee, constraint, target }: Site): Routine {
  return constraint ? callee.on(target.types, constraint) : callee;
}

function direct(callee: Routine): Step {
  const { argumentCount } = callee;
  return (activation) => activation.proceed(activation.machine.start(callee, activation.popMany(argumentCount)));
}

function inlined(site: Site, callee: Routine): Step | undefined {
  const { owner, definition, methodArgs } = callee.method;
  const [asked] = owner.isCore && definition.name === 'IsReferenceOrContainsReferences' ? methodArgs : [];
  if (asked && isComplete(asked)) {
    const answer = Number(holdsReferences(asked));
    return (activation) => activation.push(answer);
  }
  const load = fieldBehind(site, callee);
  return load && loadField(load);
}

function call(site: Site): Step {
  const callee = staticCallee(site);
  // The IL of what the JIT compiler always replaces is a call to itself.
  if (callee === site.routine && callee.method.owner.isCore && site.code.end <= callee.argumentCount + 2) {
    throw needsRuntime(callee.name);
  }
  return inlined(site, callee) ?? direct(callee);
}

/** The receiver is the address of a `type`. A struct is boxed only for a method that it does not have itself. */
function constrainedCall(site: Site, callee: Routine, type: Type): Step {
  const own = isReferenceType(type) ? undefined : callee.on(site.target.types, type);
  if (own?.method.owner === type) return direct(own);
  const storage = own ? site.storageOf(type) : word;
  return (activation) => {
    const { machine } = activation;
    const args = activation.popMany(callee.argumentCount);
    const receiver = machine.heap.load(storage, asAddress(args[0] ?? 0));
    args[0] = own ? longOf(machine.objects.box(type, receiver)) : receiver;
    activation.proceed(machine.startVirtual(callee, args));
  };
}

function virtualCall(site: Site): Step {
  const { callee, constraint } = site;
  if (constraint) return constrainedCall(site, callee, constraint);
  const { argumentCount } = callee;
  const plain = callee.isVirtual ? undefined : inlined(site, callee);
  return (
    plain ??
    ((activation) => activation.proceed(activation.machine.startVirtual(callee, activation.popMany(argumentCount))))
  );
}

function construct({ callee }: Site): Step {
  const count = callee.argumentCount - 1;
  return (activation) => activation.push(activation.machine.construct(callee, activation.popMany(count)));
}

function jump(site: Site): Step {
  const { callee } = site;
  const { parameterTypes, definition } = callee.method;
  const storages = [...(definition.isStatic ? [] : [word]), ...parameterTypes.map((type) => site.storageOf(type))];
  return (activation) => {
    activation.result = activation.machine.call(
      callee,
      storages.map((storage, index) => activation.load(index, storage)),
    );
    activation.next = finished;
  };
}

export const calls: Linkers = {
  call: (site) => arrayMethod(site) ?? call(site),
  callvirt: (site) => arrayMethod(site) ?? virtualCall(site),
  newobj: (site) => arrayMethod(site) ?? construct(site),
  jmp: jump,
  calli: () => (activation) => direct(activation.machine.delegates.routineAt(activation.popAddress()))(activation),
  ldftn: (site) => {
    const callee = staticCallee(site);
    return (activation) => activation.push(longOf(activation.machine.delegates.pointerTo(callee)));
  },
  ldvirtftn:
    ({ callee }) =>
    (activation) => {
      const { delegates, objects, types } = activation.machine;
      activation.push(longOf(delegates.pointerTo(callee.on(types, objects.typeOf(activation.popAddress())))));
    },
};
