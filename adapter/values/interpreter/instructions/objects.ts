import { addressBytes, addressIn, pointerSize } from '../../../target/memory';
import { isReferenceType } from '../../../target/types/type';
import type { Step } from '../routine';
import { longOf, asStruct } from '../slots';
import { bytesOf } from '../storage';
import { needlessBox } from './idioms';
import type { Linkers, Site } from './site';

function box(site: Site): Step {
  const { type } = site;
  if (isReferenceType(type)) return () => undefined;
  return (
    needlessBox(site) ??
    ((activation) => activation.push(longOf(activation.machine.objects.box(type, activation.pop()))))
  );
}

function unbox(site: Site): Step {
  const { type } = site;
  if (site.has('any'))
    return (activation) => activation.push(activation.machine.objects.unboxed(type, activation.popAddress()));
  if (type.kind !== 'named' || !type.nullableOf) {
    return (activation) => activation.push(longOf(activation.machine.objects.unbox(type, activation.popAddress())));
  }
  // No box holds a nullable, so one is made to be pointed at.
  return (activation) => {
    const nullable = activation.machine.objects.unboxed(type, activation.popAddress());
    activation.push(longOf(activation.reserve(bytesOf(site.storage, nullable))));
  };
}

export const objects: Linkers = {
  box,
  unbox,
  isinst:
    ({ type }) =>
    (activation) => {
      const object = activation.popAddress();
      activation.push(activation.machine.objects.isInstance(object, type) ? longOf(object) : 0n);
    },
  castclass:
    ({ type }) =>
    (activation) => {
      const object = activation.popAddress();
      activation.machine.objects.cast(object, type);
      activation.push(longOf(object));
    },
  // A typed reference is an address and then the handle of a type.
  mkrefany:
    ({ type }) =>
    (activation) => {
      const parts = [activation.popAddress(), activation.machine.typeObjects.handleFor(type)];
      activation.push(Buffer.concat(parts.map(addressBytes)));
    },
  refanyval:
    ({ type }) =>
    (activation) => {
      const { machine } = activation;
      const reference = asStruct(activation.pop());
      if (addressIn(reference, pointerSize) !== machine.typeObjects.handleFor(type))
        throw machine.raising('InvalidCastException');
      activation.push(longOf(addressIn(reference)));
    },
  refanytype: () => (activation) => {
    const { typeObjects } = activation.machine;
    const type = typeObjects.withHandle(addressIn(asStruct(activation.pop()), pointerSize));
    activation.push(addressBytes(typeObjects.objectFor(type)));
  },
};
