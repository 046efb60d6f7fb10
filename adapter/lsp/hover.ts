import type { Position } from 'vscode-languageserver';
import type { Node } from 'web-tree-sitter';
import { roleOf } from './identifiers';
import type { EvaluatableExpression } from './protocol';
import { isField, type Syntax } from './syntax';

const effects = ['assignment_expression', 'await_expression', '++', '--'];

/** The expression that ends at what is pointed at: `order?.Lines[i].Price` for `Price`, and `order?.Lines[i]` for a bracket. */
export function evaluatableExpression(syntax: Syntax, position: Position): EvaluatableExpression | null {
  const { line, character } = position;
  const before = { line, character: Math.max(0, character - 1) };
  // An editor reports the gap between two characters, and the right half of a name's last letter counts as after it.
  const [at, previous] = [syntax.nodeAt(position), syntax.nodeAt(before)];
  const node = expressionEndingAt(at.type !== 'identifier' && previous.type === 'identifier' ? previous : at);
  if (!node || node.hasError || isCalled(node) || node.descendantsOfType(effects).length > 0) return null;
  return { range: syntax.rangeOf(node), expression: onOneLine(node) };
}

function expressionEndingAt(token: Node): Node | null | undefined {
  const { type, parent } = token;
  if (type === 'this') return parent?.type.endsWith('_expression') || parent?.type === 'argument' ? token : undefined;
  if (type === '[' || type === ']') {
    return accessOf(parent?.type === 'bracketed_argument_list' ? parent.parent : parent);
  }
  const role = roleOf(token);
  return role === 'member' ? accessOf(parent) : role && token;
}

/** A binding is the part after the `?` of a conditional access. */
function accessOf(node: Node | null): Node | undefined {
  const access = node?.type.endsWith('_binding_expression') ? node.parent : node;
  return access && /_access_expression$|^qualified_name$/.test(access.type) ? access : undefined;
}

function isCalled(node: Node): boolean {
  return node.parent?.type === 'invocation_expression' && isField(node, 'function');
}

function onOneLine(node: Node): string {
  let text = node.text;
  for (const { startIndex, endIndex } of node.descendantsOfType('comment').toReversed()) {
    text = text.slice(0, startIndex - node.startIndex) + text.slice(endIndex - node.startIndex);
  }
  return text.replace(/\s*\n\s*(?=\??[.[])/g, '').replace(/\s*\n\s*/g, ' ');
}
