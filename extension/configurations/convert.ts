import { findNodeAtLocation, getNodePath, modify, parseTree, type Edit, type Node } from 'jsonc-parser';

/** For each entry of Microsoft's debugger in a launch.json or a workspace file, the edits that make it Sharpstep's. */
export function conversionsIn(text: string): Edit[][] {
  const root = parseTree(text);
  if (!root) return [];
  const list = findNodeAtLocation(root, ['configurations']) ?? findNodeAtLocation(root, ['launch', 'configurations']);
  return (list?.children ?? []).map((entry) => convert(entry, text)).filter((edits) => edits.length > 0);
}

/** Its value is `TargetFramework=FRAMEWORK;PROFILE`, and either part may be empty. */
function convertConfigurationId(entry: Node, source: string): Edit[] {
  const id = findNodeAtLocation(entry, ['launchConfigurationId']);
  if (!id?.parent) return [];
  const [, targetFramework, launchSettingsProfile] =
    /^(?:TargetFramework=([^;]*);?)?(.*)$/.exec(String(id.value ?? '')) ?? [];
  const keys = Object.entries({ targetFramework, launchSettingsProfile })
    .filter(([name, value]) => value && !findNodeAtLocation(entry, [name]))
    .map(([name, value]) => `"${name}": ${JSON.stringify(value)}`);
  if (keys.length === 0) return modify(source, getNodePath(id), undefined, {});
  const { offset, length } = id.parent;
  const space = /\r?\n[ \t]*$/.exec(source.slice(entry.offset, offset))?.[0] ?? ' ';
  return [{ offset, length, content: keys.join(`,${space}`) }];
}

function convert(entry: Node, source: string): Edit[] {
  const at = (...path: string[]): Node | undefined => findNodeAtLocation(entry, path);
  const replace = (node: Node | undefined, text: string): Edit[] =>
    node ? [{ offset: node.offset, length: node.length, content: JSON.stringify(text) }] : [];
  const type = at('type');
  if (type?.value !== 'coreclr' && type?.value !== 'dotnet') return [];
  return [
    ...replace(type, 'sharpstep'),
    ...replace(at('projectPath')?.parent?.children?.[0], 'project'),
    ...convertConfigurationId(entry, source),
    ...[[], ['linux'], ['osx'], ['windows']].flatMap((system) =>
      replace(at(...system, 'pipeTransport', 'debuggerPath'), 'sharpstep'),
    ),
  ];
}
