import path from 'node:path';
import { callTree, rangesText, suspectText } from '../../client/call-tree';
import type { Recording } from '../../client/protocol';

function fromHere(file: string): string {
  const relative = path.relative('', file);
  return relative.startsWith('..') ? file : relative;
}

export function recordingText(recording: Recording): string {
  const { lines, omitted } = callTree(recording);
  const sections: [string, string[]][] = [
    ['Lines that ran:', recording.files.map((file) => `${fromHere(file.path)}: ${rangesText(file.ranges)}`)],
    ['Only failing tests ran:', recording.onlyFailing.map((group) => suspectText(group, fromHere))],
    ['Mostly failing tests ran:', recording.mostlyFailing.map((group) => suspectText(group, fromHere))],
    [
      'Left out:',
      [
        ...recording.leftOut,
        ...(omitted > 0 ? [`${omitted} of ${recording.callCount} calls. --json has them all.`] : []),
      ],
    ],
  ];
  const rest = sections.flatMap(([heading, items]) =>
    items.length > 0 ? ['', heading, ...items.map((item) => `  ${item}`)] : [],
  );
  return `${[...lines, ...rest].join('\n')}\n`;
}
