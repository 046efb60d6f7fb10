import { needsRuntime } from '../../../errors/interpreter';
import { isReferenceType, type Type } from '../../../target/types/type';
import { finished } from '../activation';
import type { Routine, Step } from '../routine';
import { asAddress } from '../slots';
import { word } from '../storage';
import { arrayMethod } from './arrays';
import type { Linkers, Site } from './site';

/** After a `constrained.` prefix, a static method of an interface means the one that the type supplies. */
function staticCallee({ callee, constraint, target }: Site): Routine {
  return constraint ? callee.on(target.types, constraint) : callee;
}

function direct(callee: Routine): Step {
  const { argumentCount } = callee;
  return (activation) => activation.proceed(activation.machine.start(callee, activation.popMany(argumentCount)));
}

function call(site: Site): Step {
  const callee = staticCallee(site);
  // The IL of what the JIT compiler always replaces is a call to itself.
  if (callee === site.routine && callee.method.owner.isCore && site.code.end <= callee.argumentCount + 2) {
    throw needsRuntime(callee.name);
  }
  return direct(callee);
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
    args[0] = own ? BigInt(machine.objects.box(type, receiver)) : receiver;
    activation.proceed(machine.startVirtual(callee, args));
  };
}

function virtualCall(site: Site): Step {
  const { callee, constraint } = site;
  if (constraint) return constrainedCall(site, callee, constraint);
  const { argumentCount } = callee;
  return (activation) => activation.proceed(activation.machine.startVirtual(callee, activation.popMany(argumentCount)));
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
    return (activation) => activation.push(BigInt(activation.machine.delegates.pointerTo(callee)));
  },
  ldvirtftn:
    ({ callee }) =>
    (activation) => {
      const { delegates, objects, types } = activation.machine;
      activation.push(BigInt(delegates.pointerTo(callee.on(types, objects.typeOf(activation.popAddress())))));
    },
};
