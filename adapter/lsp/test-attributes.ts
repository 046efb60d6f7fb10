import type { Node } from 'web-tree-sitter';
import type { DeclaredType } from './declared-types';
import { childrenOfType, simpleNameOf } from './syntax';

/** Libraries name their variants by a prefix, as in `SkippableFact`, `WpfTheory` and `DataTestMethod`. */
const ofTests = /^(Test|TestCase|TestCaseSource|\w*(Fact|Theory|TestMethod))$/;
const ofTestClasses = /^(TestFixture|TestFixtureSource|InheritsTests|\w*TestClass)$/;

const withoutSuffix = (name: string): string => name.replace(/Attribute$/, '');

/** Knows the attributes of xUnit, NUnit, MSTest and TUnit by name, also through one file's aliases and subclasses. */
export class TestAttributes {
  private readonly standsFor = new Map<string, string>();

  constructor(root: Node, types: DeclaredType[]) {
    for (const { name, baseName } of types) {
      if (baseName.endsWith('Attribute')) this.standsFor.set(withoutSuffix(name), withoutSuffix(baseName));
    }
    for (const using of root.descendantsOfType('using_directive')) {
      const alias = simpleNameOf(using.childForFieldName('name'));
      if (alias) this.standsFor.set(withoutSuffix(alias), withoutSuffix(simpleNameOf(using.lastNamedChild)));
    }
  }

  marksTest(method: Node): boolean {
    return this.matching(method, ofTests).length > 0;
  }

  marksTestClass(type: Node): boolean {
    return this.matching(type, ofTestClasses).length > 0;
  }

  givesTypeArguments(type: Node): boolean {
    return this.matching(type, /^(TestFixture|TestFixtureSource|GenerateGenericTest|Arguments)$/).length > 0;
  }

  /** NUnit makes such a class once for each set of arguments, and writes them into its name. */
  givesArguments(type: Node): boolean {
    const lists = this.matching(type, /^TestFixture(Source)?$/).flatMap((attribute) =>
      childrenOfType(attribute, 'attribute_argument_list'),
    );
    return lists.some((list) => list.namedChildren.some((argument) => !argument.childForFieldName('name')));
  }

  private matching(declaration: Node, names: RegExp): Node[] {
    return childrenOfType(declaration, 'attribute_list')
      .flatMap((list) => childrenOfType(list, 'attribute'))
      .filter((attribute) => this.namesOf(attribute).some((name) => names.test(name)));
  }

  private namesOf(attribute: Node): string[] {
    const names = new Set([withoutSuffix(simpleNameOf(attribute))]);
    for (const name of names) names.add(this.standsFor.get(name) ?? name);
    return [...names];
  }
}
