// Tasks and `Lazy<T>`. Asking them for their result would wait for it, or start the work.
import { namedPart, type Type } from '../../../target/types/type';
import { braced } from '../../text/braces';
import type { Value } from '../../value';
import { collectionOf } from '../collections/known';
import type { Path } from '../path';
import { type Row, storedRow } from '../row';
import type { View, Writer } from '../view';
import type { Form, Forms } from './form';

/** The bit of a task's state that decides each `TaskStatus`, in the order in which they are tried. */
const statusBits: [bit: number, status: string][] = [
  [0x200000, 'Faulted'],
  [0x400000, 'Canceled'],
  [0x1000000, 'RanToCompletion'],
  [0x800000, 'WaitingForChildrenToComplete'],
  [0x20000, 'Running'],
  [0x10000, 'WaitingToRun'],
  [0x2000000, 'WaitingForActivation'],
];

export function statusOf(task: Value): string {
  const flags = task.field('m_stateFlags').number();
  return statusBits.find(([bit]) => flags & bit)?.[1] ?? 'Created';
}

/** The task of an `async Task` method has a result too, of an empty type. */
export const isNoResult = (type: Type): boolean => namedPart(type)?.definition.name === 'VoidTaskResult';

function resultOf(task: Value): Value | undefined {
  const result = statusOf(task) === 'RanToCompletion' ? task.findField('m_result') : undefined;
  return result && !isNoResult(result.type) ? result : undefined;
}

export function faultOf(task: Value): Value | undefined {
  if (statusOf(task) !== 'Faulted') return undefined;
  const faults = collectionOf(
    task.field('m_contingentProperties').field('m_exceptionsHolder').field('m_faultExceptions'),
  );
  return faults?.count ? faults.at(0).value.field('_exception') : undefined;
}

const labelled = (label: string, value: Value | undefined, writer: Writer): string =>
  value ? `, ${label} = ${braced(writer.inner(value))}` : '';

const taskText = (task: Value, writer: Writer): string =>
  `Status = ${statusOf(task)}${labelled('Result', resultOf(task), writer)}${labelled('Exception', faultOf(task), writer)}`;

function taskParts(task: Value, path: Path | undefined, { scope }: View): Row[] {
  const status = scope.target.types.core('System.Threading.Tasks.TaskStatus').findField(statusOf(task));
  const parts: [string, Value | undefined, Path | undefined][] = [
    ['Status', status && scope.staticField(status), path?.member('Status')],
    ['Result', resultOf(task), path?.member('Result')],
    ['Exception', faultOf(task), path?.member('Exception')?.member('InnerException')],
  ];
  return parts.flatMap(([name, value, own]) => (value ? [storedRow(name, value, own, true)] : []));
}

const valueTask: Form = {
  text(value, writer) {
    const source = value.field('_obj').actual;
    if (source.isNull) return `Status = RanToCompletion${labelled('Result', value.findField('_result'), writer)}`;
    return namedPart(source.type)?.ancestor('System.Threading.Tasks.Task') && taskText(source, writer);
  },
};

const createdValue = (lazy: Value): Value | undefined =>
  lazy.field('_state').isNull ? lazy.field('_value') : undefined;

const lazy: Form = {
  text(value, writer) {
    const created = createdValue(value);
    return `IsValueCreated = ${created !== undefined}${labelled('Value', created, writer)}`;
  },
  parts(value, path, { scope }) {
    const created = createdValue(value);
    const isCreated = scope.overlay.scalar(scope.target.types.primitive('bool'), created !== undefined);
    return [
      storedRow('IsValueCreated', isCreated, path?.member('IsValueCreated'), true),
      ...(created ? [storedRow('Value', created, path?.member('Value'), true)] : []),
    ];
  },
};

export const taskForms: Forms = {
  'System.Threading.Tasks.Task': { text: taskText, parts: taskParts },
  'System.Threading.Tasks.ValueTask': valueTask,
  'System.Threading.Tasks.ValueTask`1': valueTask,
  'System.Lazy`1': lazy,
};
