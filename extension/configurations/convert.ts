import { findNodeAtLocation, parseTree, type Edit, type Node } from 'jsonc-parser';

/** For each entry of Microsoft's debugger in a launch.json or a workspace file, the edits that make it Sharpstep's. */
export function conversionsIn(text: string): Edit[][] {
  const root = parseTree(text);
  if (!root) return [];
  const list = findNodeAtLocation(root, ['configurations']) ?? findNodeAtLocation(root, ['launch', 'configurations']);
  return (list?.children ?? []).map(convert).filter((edits) => edits.length > 0);
}

function convert(entry: Node): Edit[] {
  const at = (...path: string[]): Node | undefined => findNodeAtLocation(entry, path);
  const replace = (node: Node | undefined, text: string): Edit[] =>
    node ? [{ offset: node.offset, length: node.length, content: JSON.stringify(text) }] : [];
  const type = at('type');
  if (type?.value !== 'coreclr' && type?.value !== 'dotnet') return [];
  return [
    ...replace(type, 'sharpstep'),
    ...replace(at('projectPath')?.parent?.children?.[0], 'project'),
    ...[[], ['linux'], ['osx'], ['windows']].flatMap((system) =>
      replace(at(...system, 'pipeTransport', 'debuggerPath'), 'sharpstep'),
    ),
  ];
}
