import { ellipsis, onOneLine, type Outline, withName } from '../../client/outline';
import type { Frame, Hit } from './hit';
import { describePlace } from './places';

const lineWidth = 100;
const indentation = '  ';

export function asText({ frame, sourceLine, values, stack, crash }: Hit, child?: string): string {
  const where = frame?.place ? describePlace(frame.place) : frame?.name;
  const lines = [
    ...(crash ? [[crash.isUnhandled && 'Unhandled exception', crash.exception].filter(Boolean).join(': ')] : []),
    [child && `[${child}]`, where, sourceLine].filter(Boolean).join(indentation),
    ...values.flatMap((value) => valueLines(value, indentation)),
    ...(stack ?? []).map((each) => indentation + frameLine(each)),
  ];
  // The program writes to the same terminal, and may have left a line unfinished.
  return `\n${lines.join('\n')}\n`;
}

export function asJson({ threadId, frame, sourceLine, values, stack, crash }: Hit, child?: string): string {
  const record = {
    event: crash ? 'exception' : 'hit',
    exception: crash?.exception,
    ...(frame && frameRecord(frame)),
    source: sourceLine,
    process: child,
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

function frameLine({ name, place }: Frame): string {
  // A heading, a marker, or frames that are folded.
  if (name.startsWith('[')) return name;
  return place ? `at ${name} in ${describePlace(place)}` : `at ${name}`;
}

function valueLines(value: Outline, indent: string): string[] {
  const line = indent + withName(value);
  if (line.length <= lineWidth || value.children.length === 0) return [line];
  const inner = indent + indentation;
  return [
    (indent + withName({ ...value, children: [] })).trimEnd(),
    ...value.children.flatMap((child) => valueLines(child, inner)),
    ...(value.isCut ? [inner + ellipsis] : []),
  ];
}
