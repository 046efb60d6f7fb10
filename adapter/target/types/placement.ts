// The runtime's rules for placing fields, for the types that it has not loaded and so cannot be asked about.
import { pointerSize } from '../memory';
import { holdsReferences, instanceFields, isComposite } from './fields';
import { type Field, isReferenceType, type NamedType, type Type } from './type';

interface Measures {
  sizeOf(type: Type): number;
  alignmentOf(type: Type): number;
}

export const roundUp = (size: number, multiple: number): number => Math.ceil(size / multiple) * multiple;

/** Sequential layout applies only to a type without references. */
export const isSequential = (type: NamedType): boolean =>
  type.definition.layoutKind === 'sequential' &&
  type.lineage.every((each) => instanceFields(each).every(({ type }) => type.kind === 'byref' || !holdsObjects(type)));

const holdsObjects = (type: Type): boolean =>
  isComposite(type) ? instanceFields(type).some((field) => holdsObjects(field.type)) : isReferenceType(type);

class Placement {
  readonly offsets = new Map<number, number>();

  constructor(
    private readonly measures: Measures,
    public end: number,
  ) {}

  add(field: Field, alignment: number): void {
    const offset = roundUp(this.end, alignment);
    this.offsets.set(field.definition.token, offset);
    this.end = offset + this.measures.sizeOf(field.type);
  }
}

/** Small fields fill the gap after the base type's. Then come references, the others from large to small, and structs. */
function placeFreely(placement: Placement, fields: Field[], measures: Measures): void {
  const sizeOf = (field: Field): number => measures.sizeOf(field.type);
  const rank = (field: Field): number => (isReferenceType(field.type) ? pointerSize + 1 : sizeOf(field));
  const simple = fields.filter(({ type }) => !isComposite(type)).sort((left, right) => rank(right) - rank(left));
  while (placement.end % pointerSize !== 0) {
    const [filler] = simple.filter((field) => placement.end % sizeOf(field) === 0);
    if (!filler) break;
    simple.splice(simple.indexOf(filler), 1);
    placement.add(filler, sizeOf(filler));
  }
  for (const field of simple) placement.add(field, sizeOf(field));
  for (const field of fields.filter(({ type }) => isComposite(type))) {
    placement.add(field, Math.max(measures.alignmentOf(field.type), holdsReferences(field.type) ? pointerSize : 1));
  }
}

/** The offset of each field by its token, where `header` bytes and then `inherited` bytes come before the first. */
export function placeFields(
  type: NamedType,
  fields: Field[],
  header: number,
  inherited: number,
  measures: Measures,
): Map<number, number> {
  const placement = new Placement(measures, inherited);
  if (type.definition.layoutKind === 'explicit') {
    for (const { definition } of fields)
      placement.offsets.set(definition.token, inherited + (definition.explicitOffset ?? 0));
  } else if (isSequential(type)) {
    const packing = type.definition.layout?.packing || Infinity;
    for (const field of fields) placement.add(field, Math.min(packing, measures.alignmentOf(field.type)));
  } else placeFreely(placement, fields, measures);
  return new Map([...placement.offsets].map(([token, offset]) => [token, header + offset]));
}
