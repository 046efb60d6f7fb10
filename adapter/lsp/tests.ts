import type { Node } from 'web-tree-sitter';
import { type DeclaredType, declaredTypes, parameterTypesOf, typeParameterCountOf } from './declared-types';
import type { Declaration, TestPosition } from './protocol';
import { hasModifier, simpleNameOf, type Syntax } from './syntax';
import { TestAttributes } from './test-attributes';
import { classFilter, methodFilter, type NamePart } from './test-filters';

/** The tests of one file. */
export class Tests {
  private readonly types: DeclaredType[];
  private readonly attributes: TestAttributes;

  constructor(private readonly syntax: Syntax) {
    this.types = declaredTypes(syntax.root);
    this.attributes = new TestAttributes(syntax.root, this.types);
  }

  /** As runners see them: an inherited test belongs to each class that inherits it. */
  positions(outer?: DeclaredType): TestPosition[] {
    return this.types.filter((type) => type.outer === outer).flatMap((type) => this.positionOf(type) ?? []);
  }

  /** As they are written: each test method, and each class that has or inherits one. */
  written(): { node: Node; name: string }[] {
    return this.types.flatMap((type) => {
      const methods = this.ownTestsOf(type);
      return methods.length > 0 || this.positionOf(type) ? this.named(type, methods) : [];
    });
  }

  /** Every class and method, as any may be a test by what another file declares. */
  declarations(): Declaration[] {
    const all = this.types.flatMap((type) => this.named(type, type.methods));
    return all.map(({ node, name }) => ({ fullyQualifiedName: name, range: this.syntax.rangeOf(node) }));
  }

  private named(type: DeclaredType, methods: Node[]): { node: Node; name: string }[] {
    const name = this.namePartsOf(type)
      .map(({ text }) => text)
      .join('');
    return [{ node: type.node, name }, ...methods.map((node) => ({ node, name: name + namePartOf(node).text }))];
  }

  private positionOf(type: DeclaredType): TestPosition | undefined {
    const parts = this.namePartsOf(type);
    const fullyQualifiedName = parts.map(({ text }) => text).join('');
    const methods = (this.canRun(type) ? this.allTestsOf(type) : []).map((method): TestPosition => {
      const part = namePartOf(method);
      return {
        kind: 'method',
        name: simpleNameOf(method),
        fullyQualifiedName: fullyQualifiedName + part.text,
        filter: methodFilter(parts, part),
        range: this.syntax.rangeOf(method),
        ...(part.hasArguments && { isParameterized: true }),
      };
    });
    const nested = this.positions(type);
    const mayInherit = this.canRun(type) && type.baseName !== '' && this.attributes.marksTestClass(type.node);
    if (methods.length + nested.length === 0 && !mayInherit) return undefined;
    return {
      kind: 'class',
      name: type.name,
      fullyQualifiedName,
      filter: classFilter(parts, nested.length > 0),
      range: this.syntax.rangeOf(type.node),
      children: [...methods, ...nested],
    };
  }

  /** A generic class runs only where an attribute supplies its type arguments. */
  private canRun({ node, typeParameterCount }: DeclaredType): boolean {
    if (node.type === 'interface_declaration' || hasModifier(node, 'abstract')) return false;
    return typeParameterCount === 0 || this.attributes.givesTypeArguments(node);
  }

  private ownTestsOf(type: DeclaredType): Node[] {
    return type.methods.filter((method) => this.attributes.marksTest(method));
  }

  /** One of each name, as overloads and overrides share a filter. */
  private allTestsOf(type: DeclaredType): Node[] {
    const byName = new Map<string, Node>();
    for (const method of this.lineageOf(type).flatMap((ancestor) => this.ownTestsOf(ancestor))) {
      if (!byName.has(simpleNameOf(method))) byName.set(simpleNameOf(method), method);
    }
    return [...byName.values()];
  }

  /** The type and those of its base classes that this file declares. */
  private lineageOf(type: DeclaredType): DeclaredType[] {
    const lineage = new Set([type]);
    for (const heir of lineage) {
      const named = this.types.filter((other) => other.name === heir.baseName && other !== heir);
      const base = named.find((other) => other.namespace === heir.namespace && other.outer === heir.outer) ?? named[0];
      if (base) lineage.add(base);
    }
    return [...lineage];
  }

  private namePartsOf({ node, name, namespace, outer, typeParameterCount }: DeclaredType): NamePart[] {
    const text = outer ? `+${name}` : [namespace, name].filter(Boolean).join('.');
    const part = { text, isGeneric: typeParameterCount > 0, hasArguments: this.attributes.givesArguments(node) };
    return [...(outer ? this.namePartsOf(outer) : []), part];
  }
}

function namePartOf(method: Node): NamePart {
  return {
    text: `.${simpleNameOf(method)}`,
    isGeneric: typeParameterCountOf(method) > 0,
    hasArguments: parameterTypesOf(method).length > 0,
  };
}
