import { needsRuntime } from '../../../errors/interpreter';
import { namedPart } from '../../../target/types/type';
import { finished } from '../activation';
import { caughtException, contains, execute } from '../execution';
import type { Step } from '../routine';
import { asInt } from '../slots';
import type { Linker, Linkers, Site } from './site';

const nothing: Linker = () => () => undefined;

const finish: Linker = () => (activation) => {
  activation.next = finished;
};

function leave({ code, index, destination }: Site): Step {
  const finallyBlocks = code.handlers
    .filter(({ kind, guarded }) => kind === 'finally' && contains(guarded, index) && !contains(guarded, destination))
    .map(({ block }) => block);
  return (activation) => {
    activation.height = activation.base;
    for (const block of finallyBlocks) execute(activation, block);
    activation.next = destination;
  };
}

function returning(site: Site): Step {
  const { method, isWrappedInTask } = site.routine;
  const returnType = isWrappedInTask ? namedPart(method.returnType)?.args[0] : method.returnType;
  if (!returnType || namedPart(returnType)?.primitive === 'void') return finish(site);
  const storage = site.storageOf(returnType);
  return (activation) => {
    activation.result = storage.fit(activation.pop());
    activation.next = finished;
  };
}

/** What the core library throws from IL that the runtime replaces, or that counts on vector instructions. */
const placeholders = ['System.PlatformNotSupportedException', 'System.Diagnostics.UnreachableException'];

function throwing({ routine }: Site): Step {
  const { owner, module, definition } = routine.method;
  const isReplaced =
    owner.isCore && module.metadata.attribute(definition.token, 'System.Runtime.CompilerServices.IntrinsicAttribute');
  return (activation) => {
    const { machine } = activation;
    const exception = activation.popAddress();
    const type = machine.objects.typeOf(exception);
    const isPlaceholder = owner.isCore && type.kind === 'named' && placeholders.includes(type.fullName);
    if (isPlaceholder || (isReplaced && activation.code.end <= 3)) throw needsRuntime(routine.name);
    throw machine.throwing(exception);
  };
}

export const control: Linkers = {
  nop: nothing,
  break: nothing,
  // Prefixes. Those that matter are read by the instruction that follows.
  constrained: nothing,
  no: nothing,
  readonly: nothing,
  tail: nothing,
  unaligned: nothing,
  volatile: nothing,
  br:
    ({ destination }) =>
    (activation) => {
      activation.next = destination;
    },
  switch: ({ code, instruction }) => {
    const destinations = (instruction.targets ?? []).map((offset) => code.indexOf(offset));
    return (activation) => {
      activation.next = destinations[asInt(activation.pop())] ?? activation.next;
    };
  },
  ret: returning,
  leave,
  endfinally: finish,
  endfilter: finish,
  throw: throwing,
  rethrow: () => (activation) => {
    throw activation.machine.throwing(caughtException(activation));
  },
};
