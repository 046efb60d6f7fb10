import type { CodeLens } from 'vscode-languageserver';
import type { Node } from 'web-tree-sitter';
import { entryPoints } from './entry-points';
import { lensCommands, type LensTarget } from './protocol';
import type { Syntax } from './syntax';
import { Tests } from './tests';

export function lensesOf(syntax: Syntax): CodeLens[] {
  const { uri } = syntax.document;
  const over = (node: Node, target: LensTarget): CodeLens[] => {
    // A lens's range must stay on one line. That of the name is where other servers put theirs.
    const named = node.childForFieldName('name');
    const { start, end } = syntax.rangeOf(named ?? node);
    const range = { start, end: named ? end : start };
    return [
      { range, command: { title: 'Run', command: lensCommands.run, arguments: [target] } },
      { range, command: { title: 'Debug', command: lensCommands.debug, arguments: [target] } },
    ];
  };
  return [
    ...entryPoints(syntax.root).flatMap((node) => over(node, { uri })),
    ...new Tests(syntax).written().flatMap(({ node, name }) => over(node, { uri, test: { names: [name] } })),
  ];
}
