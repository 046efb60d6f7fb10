import { invalidCode } from '../../../errors/interpreter';
import { Table, tableOf } from '../../../metadata/tokens';
import { type Address, ObjectLayout, offsetAddress } from '../../../target/memory';
import { type ArrayType, isReferenceType } from '../../../target/types/type';
import type { Activation } from '../activation';
import type { Step } from '../routine';
import { longOf, asAddress, asNumber } from '../slots';
import type { Linkers, Site } from './site';

interface Element {
  array: Address;
  address: Address;
}

/** Pops the indexes and the array. */
type Indexing = (activation: Activation, size: number) => Element;

const inVector: Indexing = (activation, size) => {
  const { machine } = activation;
  const index = asNumber(activation.pop());
  const array = activation.popAddress();
  if (index >= machine.objects.length(array) || index < 0) throw machine.raising('IndexOutOfRangeException');
  return { array, address: offsetAddress(array, ObjectLayout.elements + index * size) };
};

function inDimensions(rank: number): Indexing {
  return (activation, size) => {
    const { machine } = activation;
    const indexes = activation.popMany(rank).map(asNumber);
    const array = activation.popAddress();
    const position = machine.objects.dimensions(array).reduce((outer, { lowerBound, length }, dimension) => {
      const index = (indexes[dimension] ?? 0) - lowerBound;
      if (index < 0 || index >= length) throw machine.raising('IndexOutOfRangeException');
      return outer * length + index;
    }, 0);
    return { array, address: offsetAddress(machine.objects.elements(array), position * size) };
  };
}

type Elements = Pick<Site, 'storage'> & { holdsReferences: boolean };

function load(indexing: Indexing, { storage }: Pick<Site, 'storage'>): Step {
  return (activation) => {
    activation.push(activation.machine.heap.load(storage, indexing(activation, storage.size).address));
  };
}

function store(indexing: Indexing, { storage, holdsReferences }: Elements): Step {
  return (activation) => {
    const slot = activation.pop();
    const { array, address } = indexing(activation, storage.size);
    if (holdsReferences) activation.machine.objects.requireStorable(array, asAddress(slot));
    activation.machine.heap.store(storage, address, slot);
  };
}

/** Through the address of an element, anything of `element` could be stored, so the array must be of just that type. */
function loadAddress(indexing: Indexing, site: Site, element = site.type): Step {
  const { size } = site.storageOf(element);
  const isChecked = isReferenceType(element) && site.code.instructions[site.index - 1]?.name !== 'readonly.';
  return (activation) => {
    const { machine } = activation;
    const { array, address } = indexing(activation, size);
    if (isChecked && machine.objects.arrayType(array).element !== element)
      throw machine.raising('ArrayTypeMismatchException');
    activation.push(longOf(address));
  };
}

function create(type: ArrayType, count: number): Step {
  if (count !== type.rank) throw invalidCode();
  return (activation) => {
    const dimensions = activation.popMany(count).map((length) => ({ lowerBound: 0, length: asNumber(length) }));
    activation.push(longOf(activation.machine.objects.array(type, dimensions)));
  };
}

/** An array of several dimensions is used through methods that the runtime supplies. Nothing for any other call. */
export function arrayMethod(site: Site): Step | undefined {
  if (tableOf(site.token) !== Table.MemberRef || site.dynamic) return undefined;
  const { method } = site.routine;
  const { parent, name, signature } = method.module.metadata.memberRef(site.token);
  const type = tableOf(parent) === Table.TypeSpec ? method.resolve(parent) : undefined;
  if (type?.kind !== 'array' || signature.kind !== 'method') return undefined;
  const indexing = inDimensions(type.rank);
  const elements = { storage: site.storageOf(type.element), holdsReferences: isReferenceType(type.element) };
  if (name === 'Get') return load(indexing, elements);
  if (name === 'Set') return store(indexing, elements);
  if (name === 'Address') return loadAddress(indexing, site, type.element);
  return create(type, signature.method.parameters.length);
}

export const arrays: Linkers = {
  newarr: ({ target, type }) => create(target.types.array(type), 1),
  ldlen: () => (activation) => activation.push(longOf(activation.machine.objects.length(activation.popAddress()))),
  ldelem: (site) => load(inVector, site),
  ldelema: (site) => loadAddress(inVector, site),
  stelem: (site) => {
    const holdsReferences = site.suffixes.length === 0 ? isReferenceType(site.type) : site.has('ref');
    return store(inVector, { storage: site.storage, holdsReferences });
  },
};
