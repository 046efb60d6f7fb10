import type { InlineValueParams, InlineValueVariableLookup, Position } from 'vscode-languageserver';
import type { Node } from 'web-tree-sitter';
import { roleOf } from './identifiers';
import { ancestorsOf, covers, isField, nameIn, type Syntax } from './syntax';

const member = /^(method|constructor|destructor|operator|conversion_operator|property|indexer|event)_declaration$/;
const nestedFunction = /^(lambda_expression|anonymous_method_expression|local_function_statement)$/;
const innerScope =
  /^(block|catch_clause|switch_(body|expression_arm)|query_expression|(for|foreach|while|do|using|fixed)_statement)$/;

interface Variable {
  declaredAt: number;
  scope: Node;
}

/**
 * Each variable that is in scope at the stop, once: where the stopped function last assigns it on the way down to the stopped
 * line, or else first mentions it. At every mention, one long value would crowd out all the others.
 * They are all look-ups among the locals: an editor evaluates an expression as a watch, which may run code in the program.
 */
export function inlineValues(syntax: Syntax, { range, context }: InlineValueParams): InlineValueVariableLookup[] {
  const { document, root } = syntax;
  const stop = skipIndent(syntax, context.stoppedLocation.start);
  const stopOffset = document.offsetAt(stop);
  const stopped = syntax.nodeAt(stop);
  const around = [stopped, ...ancestorsOf(stopped)];
  const outermost = around.find(({ type }) => member.test(type) || type === 'field_declaration') ?? root;
  const innermost = around.find(({ type }) => nestedFunction.test(type)) ?? outermost;

  const identifiers = outermost.descendantsOfType(['identifier', 'implicit_parameter']);
  const variables = new Map<string, Variable[]>();
  const lookups = new Map<Variable, InlineValueVariableLookup>();
  for (const identifier of identifiers) {
    const place = syntax.rangeOf(identifier);
    if (place.start.line > context.stoppedLocation.end.line) break;
    const variableName = nameIn(identifier);
    const role = roleOf(identifier);
    const namesakes = variables.get(variableName) ?? [];
    if (role === 'declares') variables.set(variableName, [...variableOf(identifier, root), ...namesakes]);
    else if (role !== 'use') continue;

    if (identifier.startIndex < innermost.startIndex) continue;
    const variable = variables.get(variableName)?.find(({ scope }) => covers(scope, identifier.startIndex));
    if (!variable || !covers(variable.scope, stopOffset) || variable.declaredAt >= stopOffset) continue;
    if (lookups.has(variable) && !isAssigned(identifier)) continue;
    lookups.delete(variable);
    lookups.set(variable, { range: place, variableName, caseSensitiveLookup: true });
  }
  return [...lookups.values()].filter(
    ({ range: { start } }) => range.start.line <= start.line && start.line <= range.end.line,
  );
}

function isAssigned(use: Node): boolean {
  const neighbours = [use.previousSibling?.type, use.nextSibling?.type];
  if (neighbours.some((type) => type === '++' || type === '--' || type === 'out' || type === 'ref')) return true;
  return use.parent?.type === 'assignment_expression' && isField(use, 'left');
}

/** Some clients know only the line of a stop. */
function skipIndent({ document }: Syntax, start: Position): Position {
  const rest = document.getText({ start, end: { line: start.line + 1, character: 0 } });
  return { line: start.line, character: start.character + Math.max(0, rest.search(/\S/)) };
}

/** None for a field or a property, which are not among the locals. */
function variableOf(declaration: Node, root: Node): Variable[] {
  const isParameter = /parameter/.test(declaration.type + declaration.parent?.type);
  if (declaration.parent?.type === 'property_declaration') return [];
  for (const scope of ancestorsOf(declaration)) {
    if (scope.type === 'field_declaration' || scope.type === 'declaration_list') break;
    if (
      member.test(scope.type) ||
      nestedFunction.test(scope.type) ||
      innerScope.test(scope.type) ||
      scope.equals(root)
    ) {
      return [{ scope, declaredAt: isParameter ? -1 : declaration.startIndex }];
    }
  }
  return [];
}
