import { badExceptionCondition, unknownFilter } from '../../errors/exceptions';
import type { NamedType } from '../../target/types/type';

const filterIds = ['all', 'user-unhandled'] as const;
export type FilterId = (typeof filterIds)[number];

export interface FilterRequest {
  id: string;
  condition?: string;
}

/** Without generic arguments, and with a dot before a nested type, as users write it. */
const plainName = (name: string): string => name.replace(/^global::|`\d+/g, '').replaceAll('+', '.');

function withoutTypeArguments(text: string): string {
  const shorter = text.replace(/<[^<>]*>/g, '');
  return shorter === text ? text : withoutTypeArguments(shorter);
}

function isNamed(type: NamedType, name: string): boolean {
  const fullName = plainName(type.fullName);
  return name.endsWith('.*') ? fullName.startsWith(name.slice(0, -1)) : `.${fullName}`.endsWith(`.${name}`);
}

/** Such as `IOException, !FileNotFoundException`. A list that starts with `!` is one of types to ignore. */
class Condition {
  private readonly terms: { name: string; isIgnored: boolean }[];

  constructor(text: string) {
    const words = withoutTypeArguments(text).match(/!?\s*[^\s,;!]+|!/g) ?? [];
    const ignoresAll = words.every((word, index) => word.startsWith('!') === (index === 0));
    this.terms = words.map((word) => {
      const name = plainName(word.replace(/^!?\s*/, ''));
      if (!/^[\p{L}_][\p{L}\p{N}_.]*(\.\*)?$/u.test(name)) throw badExceptionCondition(word.trim());
      return { name, isIgnored: ignoresAll || word.startsWith('!') };
    });
  }

  /** The name that is nearest to the type among its bases decides. */
  admits(type: NamedType): boolean {
    for (const base of type.lineage) {
      const named = this.terms.filter(({ name }) => isNamed(base, name));
      if (named.length > 0) return !named.some(({ isIgnored }) => isIgnored);
    }
    return this.terms.every(({ isIgnored }) => isIgnored);
  }
}

/** The exceptions that the user has asked to stop at. */
export class Filters {
  private readonly conditions = new Map<FilterId, Condition[]>();

  static byDefault(): Filters {
    const filters = new Filters();
    filters.add({ id: 'user-unhandled' });
    return filters;
  }

  /** Admits what any of these does. */
  static anyOf(all: Iterable<Filters>): Filters {
    const joined = new Filters();
    for (const [id, conditions] of [...all].flatMap((each) => [...each.conditions])) {
      joined.conditions.set(id, [...(joined.conditions.get(id) ?? []), ...conditions]);
    }
    return joined;
  }

  add({ id, condition = '' }: FilterRequest): void {
    const known = filterIds.find((filter) => filter === id);
    if (!known) throw unknownFilter(id, filterIds);
    this.conditions.set(known, [...(this.conditions.get(known) ?? []), new Condition(condition)]);
  }

  has(id: FilterId): boolean {
    return this.conditions.has(id);
  }

  admits(id: FilterId, type: NamedType): boolean {
    return this.conditions.get(id)?.some((condition) => condition.admits(type)) ?? false;
  }
}
