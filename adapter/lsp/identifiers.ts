import type { Node } from 'web-tree-sitter';
import { isField } from './syntax';

/**
 * What an identifier is, as far as its place in the tree tells: it `declares` a variable, field or property, is a `use` of
 * a simple name in an expression, or is the `member` after a dot. Names of types, labels, arguments and the like have no role.
 */
type Role = 'declares' | 'use' | 'member';

const declaring = new Set([
  'variable_declarator',
  'parameter',
  'parameter_list',
  'bracketed_parameter_list',
  'receiver_parameter',
  'declaration_expression',
  'declaration_pattern',
  'recursive_pattern',
  'var_pattern',
  'list_pattern',
  'tuple_pattern',
  'parenthesized_variable_designation',
  'catch_declaration',
  'from_clause',
  'property_declaration',
]);

const holdingNoValues = new Set([
  'qualified_name',
  'alias_qualified_name',
  'generic_name',
  'type_argument_list',
  'base_list',
  'type_parameter_constraints_clause',
  'explicit_interface_specifier',
  'using_directive',
  'subpattern',
  'labeled_statement',
  'goto_statement',
]);

export function roleOf(identifier: Node): Role | undefined {
  const { parent, type } = identifier;
  if (type === 'implicit_parameter') return 'declares';
  if (type !== 'identifier' || !parent) return undefined;
  if (isInProduct(parent)) return parent.type === 'qualified_name' && isField(identifier, 'name') ? 'member' : 'use';
  if (holdingNoValues.has(parent.type)) return undefined;
  if (parent.type.startsWith('preproc_') || namesType(identifier, parent)) return undefined;
  if (parent.type === 'foreach_statement' && isField(identifier, 'left')) return 'declares';
  if (namesMemberOfAnother(identifier, parent)) return undefined;
  if (!isField(identifier, 'name')) return 'use';
  if (/^member_(access|binding)_expression$/.test(parent.type)) return 'member';
  return declaring.has(parent.type) ? 'declares' : undefined;
}

/** The grammar parses the argument in `F(line.Price * count)` as a pointer declaration. A real one would follow `out`. */
function isInProduct(node: Node | null): boolean {
  if (node?.type === 'qualified_name' || node?.type === 'pointer_type') return isInProduct(node.parent);
  if (node?.type !== 'declaration_expression' || node.previousSibling?.type === 'out') return false;
  return node.childForFieldName('type')?.type === 'pointer_type';
}

function namesType(identifier: Node, parent: Node): boolean {
  const fields = /^(as|is)_expression$/.test(parent.type) ? ['right'] : ['type', 'returns'];
  return fields.some((field) => isField(identifier, field));
}

/** `Total` in `new Cart { Total = 3 }` or in `is { Cart.Total: 3 }` is not the `Total` that is in scope. */
function namesMemberOfAnother(identifier: Node, parent: Node): boolean {
  if (parent.type === 'member_access_expression') return isPatternPath(parent);
  if (identifier.nextSibling?.type !== '=') return false;
  const container = parent.type === 'assignment_expression' ? parent.parent : parent;
  return /^(initializer_expression|with_initializer|anonymous_object_creation_expression)$/.test(container?.type ?? '');
}

function isPatternPath({ parent }: Node): boolean {
  return parent?.type === 'member_access_expression' ? isPatternPath(parent) : parent?.type === 'subpattern';
}
