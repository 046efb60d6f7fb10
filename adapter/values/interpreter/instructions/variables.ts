import { invalidCode } from '../../../errors/interpreter';
import type { Step } from '../routine';
import { longOf } from '../slots';
import { type Storage, word } from '../storage';
import type { Linker, Linkers, Site } from './site';

interface Variable {
  index: number;
  storage: Storage;
}

/** The short forms have the number in their name. */
const numberAt = ({ suffixes: [suffix = 's'], instruction }: Site): number =>
  suffix === 's' ? instruction.operand : Number(suffix);

function argumentAt(site: Site): Variable {
  const index = numberAt(site);
  const { method } = site.routine;
  const signature = method.definition.signature.parameters[index - (method.definition.isStatic ? 0 : 1)];
  return { index, storage: signature ? site.storageOf(method.resolve(signature)) : word };
}

function localAt(site: Site): Variable {
  const { method, argumentCount } = site.routine;
  const signature = method.body?.locals[numberAt(site)];
  if (!signature) throw invalidCode();
  return { index: argumentCount + numberAt(site), storage: site.storageOf(method.resolve(signature)) };
}

function load({ index, storage }: Variable): Step {
  return (activation) => activation.push(activation.load(index, storage));
}

function store({ index, storage }: Variable): Step {
  return (activation) => activation.store(index, storage, activation.pop());
}

function loadAddress({ index, storage }: Variable): Step {
  return (activation) => activation.push(longOf(activation.addressOf(index, storage)));
}

const dup: Linker = () => (activation) => {
  const slot = activation.pop();
  activation.push(slot);
  activation.push(slot);
};

export const variables: Linkers = {
  ldarg: (site) => load(argumentAt(site)),
  starg: (site) => store(argumentAt(site)),
  ldarga: (site) => loadAddress(argumentAt(site)),
  ldloc: (site) => load(localAt(site)),
  stloc: (site) => store(localAt(site)),
  ldloca: (site) => loadAddress(localAt(site)),
  dup,
  pop: () => (activation) => void activation.pop(),
};
