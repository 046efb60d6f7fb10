// What a row turns out to be once it is read.
import { outOfTime } from '../../errors/display';
import { attempt, Failure } from '../../errors/failure';
import { Thrown, Unfinished } from '../../errors/interpreter';
import { typeName } from '../../target/types/names';
import { namedPart } from '../../target/types/type';
import { dataAddress } from '../../values/display/address';
import { branchOf } from '../../values/display/children';
import { failureText } from '../../values/display/failure-text';
import { propertyValue } from '../../values/display/member-rows';
import type { Path } from '../../values/display/path';
import { resultsOf } from '../../values/display/results';
import { type Branch, groupRow, type Property, type Results, type Row, storedRow } from '../../values/display/row';
import { displayedAs, memberDisplay, valueText } from '../../values/display/text';
import { typeText } from '../../values/display/type-text';
import type { View } from '../../values/display/view';
import { Value } from '../../values/value';
import { interpretOrRun } from '../evaluation/interpret-or-run';
import type { Viewer, Opener } from './references';
import type { ShownRow } from './shown-row';

export interface Outcome extends Omit<ShownRow, 'name' | 'evaluateName' | 'reference'> {
  open?: Opener;
}

const expansion = (branch: Branch | undefined): Pick<Outcome, 'open' | 'counts'> =>
  branch ? { counts: branch.counts, open: ({ view }) => branch.open(view) } : {};

function valueOutcome(value: Value, path: Path | undefined, view: View): Outcome {
  const address = attempt(() => dataAddress(value));
  return {
    kind: 'data',
    text: valueText(value, view),
    type: displayedAs('Type', value, view) ?? typeText(value),
    address: address === undefined || view.scope.overlay.owns(address) ? undefined : address,
    isString: !value.isNull && namedPart(value.actual.type)?.primitive === 'string',
    ...expansion(branchOf(value, path, view)),
  };
}

/** An exception that was thrown can be expanded in place of the value. */
export function failureOutcome(failure: Failure, view: View): Outcome {
  const thrown: unknown = failure instanceof Thrown ? failure.exception : undefined;
  const branch = thrown instanceof Value ? attempt(() => branchOf(thrown, undefined, view)) : undefined;
  return { kind: 'data', text: failureText(failure), ...expansion(branch) };
}

export function resultsRow(
  name: string,
  { sequence, path }: Omit<Results, 'kind'>,
  view: View,
  funcEval: Viewer['funcEval'] | undefined,
): Row {
  const results = interpretOrRun((invoker) => resultsOf(sequence, path, invoker, view), {
    interpreter: view.scope.invoker,
    funcEval,
  });
  return groupRow(name, results, path?.formatted('results'));
}

/** A lazy row has one child, which takes its place. Code that ran for it does not run again. */
function lazily({ name, path }: Row, make: (viewer: Viewer) => Row): Pick<Outcome, 'isLazy' | 'open'> {
  let ran: Row | undefined;
  const attemptRow = (viewer: Viewer): Row => {
    try {
      return make(viewer);
    } catch (failure) {
      if (failure instanceof Failure) return { name, path, source: { kind: 'failed', failure } };
      throw failure;
    }
  };
  return {
    isLazy: true,
    open(viewer) {
      const { memory } = viewer.view.scope.target;
      const { epoch } = memory;
      const row = ran ?? attemptRow(viewer);
      if (memory.epoch !== epoch) ran = row;
      return { named: [row] };
    },
  };
}

function propertyOutcome(row: Row, property: Property, view: View): Outcome {
  const { definition, getter } = property;
  const traits = { kind: 'property', isStatic: getter.definition.isStatic, isReadOnly: !definition?.setter } as const;
  try {
    if (view.isSpent()) throw outOfTime();
    return { ...valueOutcome(propertyValue(property, view.scope.invoker), row.path, view), ...traits };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const failed = { ...failureOutcome(error, view), type: typeName(getter.returnType), ...traits };
    if (!(error instanceof Unfinished)) return failed;
    const run = ({ view: { scope }, funcEval }: Viewer): Value =>
      interpretOrRun((invoker) => propertyValue(property, invoker), { interpreter: scope.invoker, funcEval });
    return { ...failed, ...lazily(row, (viewer) => storedRow(row.name, run(viewer), row.path, true)) };
  }
}

function sourceOutcome(row: Row, view: View): Outcome {
  const { name, source, path } = row;
  switch (source.kind) {
    case 'stored': {
      const { value, field, isReadOnly } = source;
      return { ...valueOutcome(value, path, view), isReadOnly, isStatic: field?.definition.isStatic };
    }
    case 'property':
      return propertyOutcome(row, source, view);
    case 'entry': {
      const parts = expansion({ open: () => ({ named: [source.key, source.value] }) });
      return { ...sourceOutcome(source.value, view), ...parts };
    }
    case 'raw': {
      const raw = { ...view, format: { ...view.format, raw: true } };
      return { ...valueOutcome(source.value, source.path, raw), kind: 'virtual', isReadOnly: true };
    }
    case 'results': {
      const lazy = lazily(row, (viewer) => resultsRow(name, source, viewer.view, viewer.funcEval));
      return { kind: 'virtual', text: 'Expand to enumerate the sequence', isReadOnly: true, ...lazy };
    }
    case 'group':
      return { kind: 'virtual', text: source.text ?? '', isReadOnly: true, ...expansion(source) };
    case 'note':
      return { kind: 'virtual', text: source.text, isReadOnly: true };
    case 'failed':
      return failureOutcome(source.failure, view);
  }
}

export function outcomeOf(row: Row, view: View): Outcome {
  const outcome = sourceOutcome(row, view);
  const { display } = row;
  if (!display) return outcome;
  const type = memberDisplay(display, view, 'Type') ?? outcome.type;
  const text = memberDisplay(display, view);
  return text === undefined ? { ...outcome, type } : { ...outcome, type, text, isString: false };
}
