import type { Frame, Hit } from './hit';
import type { Outline } from './outline';
import { describePlace } from './places';

const lineWidth = 100;
const indentation = '  ';
const ellipsis = '...';

export function asText({ frame, sourceLine, values, stack, exception }: Hit): string {
  const where = frame?.place ? describePlace(frame.place) : frame?.name;
  const lines = [
    ...(exception === undefined ? [] : [`Unhandled exception: ${exception}`]),
    [where, sourceLine].filter(Boolean).join(indentation),
    ...values.flatMap((value) => valueLines(value, indentation)),
    ...(stack ?? []).map((caller) => indentation + frameLine(caller)),
  ];
  // The program writes to the same terminal, and may have left a line unfinished.
  return `\n${lines.join('\n')}\n`;
}

export function asJson({ threadId, frame, sourceLine, values, stack, exception }: Hit): string {
  const record = {
    event: exception === undefined ? 'hit' : 'exception',
    exception,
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

function frameLine({ name, place, isLabel }: Frame): string {
  if (isLabel) return name;
  return place ? `at ${name} in ${describePlace(place)}` : `at ${name}`;
}

function valueLines(value: Outline, indent: string): string[] {
  const line = `${indent}${value.name} = ${onOneLine(value)}`;
  if (line.length <= lineWidth || value.children.length === 0) return [line];
  const inner = indent + indentation;
  return [
    `${indent}${value.name} = ${heading(value)}`,
    ...value.children.flatMap((child) => valueLines(child, inner)),
    ...(value.isCut ? [inner + ellipsis] : []),
  ];
}

function onOneLine(value: Outline): string {
  if (value.children.length === 0) return value.value;
  const parts = value.children.map((child, index) =>
    child.name === `[${index}]` ? onOneLine(child) : `${child.name} = ${onOneLine(child)}`,
  );
  return `${heading(value)} { ${[...parts, ...(value.isCut ? [ellipsis] : [])].join(', ')} }`;
}

/** The braces of `{Shop.Order}` stand for members that are not shown. */
function heading({ value }: Outline): string {
  return value.replace(/^\{(.*)\}$/, '$1');
}
