import { namedPart } from '../../../target/types/type';
import type { Value } from '../../value';
import { type Collection, requireValid } from './collection';

const isBareObject = (value: Value): boolean => !value.isNull && namedPart(value.actual.type)?.primitive === 'object';

/** A removed member keeps its name, and has a bare `object` for its value. */
export function expando(owner: Value): Collection {
  const data = owner.field('_data');
  const [keys, values] = [data.field('Class').field('_keys'), data.field('_dataArray')];
  const count = owner.field('_count').number();
  const all = Array.from({ length: keys.length }, (_, index) => index);
  const slots = all.length === count ? all : all.filter((slot) => !isBareObject(values.element(slot)));
  requireValid(owner, slots.length === count);
  const dictionary = namedPart(owner.type)?.interfaces.find(
    (type) => namedPart(type)?.fullName === 'System.Collections.Generic.IDictionary`2',
  );
  return {
    count,
    through: (path) => dictionary && path.cast(dictionary),
    at: (index) => ({ key: keys.element(slots[index] ?? -1), value: values.element(slots[index] ?? -1) }),
  };
}
