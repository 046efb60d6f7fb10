import { ellipsis, onOneLine, type Outline } from '../../client/outline';
import type { Frame, Hit } from './hit';
import { describePlace } from './places';

const lineWidth = 100;
const indentation = '  ';

export function asText({ frame, sourceLine, values, stack, crash }: Hit): string {
  const where = frame?.place ? describePlace(frame.place) : frame?.name;
  const lines = [
    ...(crash ? [['Unhandled exception', crash.exception].filter(Boolean).join(': ')] : []),
    [where, sourceLine].filter(Boolean).join(indentation),
    ...values.flatMap((value) => valueLines(value, indentation)),
    ...stackLines(stack ?? []).map((line) => indentation + line),
  ];
  // The program writes to the same terminal, and may have left a line unfinished.
  return `\n${lines.join('\n')}\n`;
}

export function asJson({ threadId, frame, sourceLine, values, stack, crash }: Hit): string {
  const record = {
    event: crash ? 'exception' : 'hit',
    exception: crash?.exception,
    ...(frame && frameRecord(frame)),
    source: sourceLine,
    thread: threadId,
    values: Object.fromEntries(values.map((value) => [value.name, onOneLine(value)])),
    stack: stack?.map(frameRecord),
  };
  return `${JSON.stringify(record)}\n`;
}

function frameRecord({ name, place, isLabel }: Frame): object {
  if (isLabel) return { label: name };
  return { place: place && describePlace(place), file: place?.path, line: place?.line, method: name };
}

/** The framework's plumbing would bury the program's own frames, so a long run of it becomes one line. */
function stackLines(stack: Frame[]): string[] {
  const hasNoSource = (frame: Frame | undefined): boolean => frame !== undefined && !frame.place && !frame.isLabel;
  const runs: Frame[][] = [];
  for (const frame of stack) {
    const run = runs.at(-1);
    if (run && hasNoSource(run[0]) && hasNoSource(frame)) run.push(frame);
    else runs.push([frame]);
  }
  return runs.flatMap((run) => (run.length > 2 ? [`[${run.length} frames without source]`] : run.map(frameLine)));
}

function frameLine({ name, place, isLabel }: Frame): string {
  if (isLabel) return name;
  return place ? `at ${name} in ${describePlace(place)}` : `at ${name}`;
}

function valueLines(value: Outline, indent: string): string[] {
  const line = `${indent}${value.name} = ${onOneLine(value)}`;
  if (line.length <= lineWidth || value.children.length === 0) return [line];
  const inner = indent + indentation;
  return [
    `${indent}${value.name} = ${value.value}`.trimEnd(),
    ...value.children.flatMap((child) => valueLines(child, inner)),
    ...(value.isCut ? [inner + ellipsis] : []),
  ];
}
