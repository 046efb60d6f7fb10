import { cannotWatch } from '../../errors/data-breakpoints';
import type { TypeDef } from '../../metadata/definitions';
import { sourceFieldName } from '../../target/generated-names';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import { isFramework } from '../../target/types/definitions';
import { argumentList, qualifiedName, withoutNamespaces } from '../../target/types/names';
import { type Field, Method, type NamedType } from '../../target/types/type';
import { withoutGenerics } from '../breakpoints/function-name';
import { requireWatchable, storageOf } from './subjects';

const identifier = '@?[\\p{L}_][\\p{L}\\p{N}_]*';
const dottedName = new RegExp(`^${identifier}(\\.${identifier})+$`, 'u');
const longestName = 2048;

/** The type arguments of all the parts of a type's name, in one spelling. */
const argumentsIn = (name: string): string =>
  withoutNamespaces(name.replace(/\s/g, '').replace(/>\.[^<]*</g, ','))
    .replace(/^[^<]*/, '')
    .replace(/>[^>]*$/, '>');

/** A static, or a field of every instance, by its name alone: `Order.Total` or `Shop.dll!Shop.Box<int>.Value`. */
export class MemberName {
  private constructor(
    readonly text: string,
    readonly module: string | undefined,
    /** Without type arguments. */
    private readonly type: string,
    private readonly typeArguments: string,
    private readonly member: string,
  ) {}

  static parse(typed: string): MemberName | undefined {
    const text = typed.trim();
    const [, module, name = ''] = /^(?:([^!]+)!(?!\.))?(?:global::)?(.*)$/s.exec(text) ?? [];
    const plain = text.length > longestName ? '' : withoutGenerics(name).replaceAll('+', '.');
    if (!dottedName.test(plain) || /^(this|base)\./.test(plain)) return undefined;
    const parts = plain.replaceAll('@', '').split('.');
    return new MemberName(text, module, parts.slice(0, -1).join('.'), argumentsIn(name), parts.at(-1) ?? '');
  }

  /** The framework is searched only for a name with its namespace or module. */
  typesIn({ types }: Target, module: Module): NamedType[] {
    const isSkipped = module.isOptimized && isFramework(module) && !/^(System|Microsoft)\./.test(this.type);
    if (this.module ? ![module.name, module.assemblyName].includes(this.module) : isSkipped) return [];
    const last = this.type.slice(this.type.lastIndexOf('.') + 1);
    const isNamed = (definition: TypeDef): boolean =>
      definition.name.includes(last) && `.${qualifiedName(definition, [], 'full')}`.endsWith(`.${this.type}`);
    return [...module.metadata.typeDefs()].filter(isNamed).map((definition) => types.named(module, definition));
  }

  /** Fails with the reason if the type has no such member that can be watched. */
  fieldOf(target: Target, type: NamedType): Field {
    const { member, text } = this;
    for (const owner of type.lineage) {
      const getter = owner.definition.properties.find(({ name }) => name === member)?.getter;
      const field = getter
        ? storageOf(new Method(owner, getter))
        : owner.fields.find(({ name }) => sourceFieldName(name) === member);
      if (getter && !field) throw cannotWatch.computed(text);
      if (!field) continue;
      requireWatchable(target, field, text);
      if (field.definition.isStatic && owner === type && type.args.length > 0) throw cannotWatch.openStatic(text);
      if (!field.definition.isStatic && owner.isValueType) throw cannotWatch.everyStruct(text);
      return field;
    }
    throw cannotWatch.noMember(this.type, member);
  }

  /** Whether `actual` is an instantiation of `type` that is meant. `Box` and `Box<T>` mean them all. */
  means(type: NamedType, actual: NamedType): boolean {
    if (actual.module !== type.module || actual.definition.token !== type.definition.token) return false;
    const spellings = [type, actual].map(({ args }) => argumentsIn(argumentList(args)));
    return /^(<,*>)?$/.test(this.typeArguments) || spellings.includes(this.typeArguments);
  }
}
