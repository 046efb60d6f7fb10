import type { Node } from 'web-tree-sitter';
import { childrenOf, childrenOfType, nameIn, simpleNameOf } from './syntax';

export interface DeclaredType {
  node: Node;
  name: string;
  /** Empty for the global one. */
  namespace: string;
  outer?: DeclaredType;
  typeParameterCount: number;
  /** The simple name of the first in its base list. */
  baseName: string;
  methods: Node[];
}

const typeDeclaration = /^(class|record|struct|interface)_declaration$/;

/** Every type of a file, each before those nested in it. */
export function declaredTypes(container: Node | null, namespace = '', outer?: DeclaredType): DeclaredType[] {
  const types: DeclaredType[] = [];
  for (const node of childrenOf(container)) {
    if (node.type === 'file_scoped_namespace_declaration') {
      namespace = namespaceOf(node, '');
    } else if (node.type === 'namespace_declaration') {
      types.push(...declaredTypes(node.childForFieldName('body'), namespaceOf(node, namespace)));
    } else if (typeDeclaration.test(node.type)) {
      const body = node.childForFieldName('body');
      const type: DeclaredType = {
        node,
        name: simpleNameOf(node),
        namespace,
        outer,
        typeParameterCount: typeParameterCountOf(node),
        baseName: simpleNameOf(childrenOfType(node, 'base_list')[0]),
        methods: childrenOfType(body, 'method_declaration'),
      };
      types.push(type, ...declaredTypes(body, namespace, type));
    }
  }
  return types;
}

export function typeParameterCountOf(declaration: Node): number {
  return childrenOfType(childrenOfType(declaration, 'type_parameter_list')[0], 'type_parameter').length;
}

/** The type of each parameter of a method, without white space. */
export function parameterTypesOf(method: Node): string[] {
  const list = method.childForFieldName('parameters');
  // The grammar puts a `params` parameter's parts straight into the list.
  return [...childrenOfType(list, 'parameter'), list].flatMap(
    (parameter) => parameter?.childForFieldName('type')?.text.replace(/\s/g, '') ?? [],
  );
}

function namespaceOf(declaration: Node, outer: string): string {
  const parts = declaration.childForFieldName('name')?.descendantsOfType('identifier') ?? [];
  return [outer, ...parts.map(nameIn)].filter(Boolean).join('.');
}
