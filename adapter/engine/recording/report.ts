import { statementsIn } from '../../target/sequence-points';
import type { RecordedCall, Recording } from '../messages/recording';
import type { Call } from './call';
import { isBrace } from './statements';
import { suspectsIn } from './suspects';
import { withoutArity } from './selection';
import type { WatchedMethod } from './watched-method';

/** What the runner has reported of each test method, by its full name. One that has a failed row has failed. */
export type Verdicts = Record<string, 'passed' | 'failed'>;

/** An exception that leaves a test is the usual failure. But one may be expected, and a test can fail without any. */
function failedAmong(tests: Call[], verdicts: Verdicts): Set<Call> {
  const byName = new Map(Object.entries(verdicts).map(([name, verdict]) => [withoutArity(name), verdict]));
  const hasThrown = ({ threw, isFailure }: Call): boolean => threw !== undefined && isFailure;
  const throwing = new Set(tests.filter(hasThrown).map(({ method }) => method));
  const failed = tests.filter((test) => {
    const verdict = byName.get(test.method.chosen.testName ?? '');
    if (verdict === 'passed') return false;
    return hasThrown(test) || (verdict === 'failed' && !throwing.has(test.method));
  });
  // Where none has failed, one that hangs is what is being looked for.
  return new Set(failed.length > 0 ? failed : tests.filter(({ state }) => state === 'running'));
}

function rowOf(call: Call, depth: number, failed: Set<Call>): RecordedCall {
  const { name: method, machine } = call.method.chosen;
  const name = method.replace(/\.get$/, '');
  const isIterator = machine !== undefined && machine.kind !== 'async';
  return {
    depth,
    method,
    arguments: call.arguments,
    result: call.result === undefined ? undefined : { name, value: call.result },
    yielded: isIterator ? { name, value: `[${call.yielded.join(', ')}]` } : undefined,
    changed: call.changed.length > 0 ? call.changed : undefined,
    threw: call.threw,
    caught: call.caught.length > 0 ? call.caught : undefined,
    // An iterator need not be read to its end.
    unfinished: call.state === 'ended' || (isIterator && call.state === 'running') ? undefined : call.state,
    test:
      call.owner !== call
        ? undefined
        : call.state === 'running'
          ? 'unfinished'
          : failed.has(call)
            ? 'failed'
            : 'passed',
  };
}

/** Calls that are the same as the one before, with all that they call, are counted in that one. */
function flatten(calls: Call[], failed: Set<Call>): RecordedCall[] {
  const rows: RecordedCall[] = [];
  const shapes = new Map<string, number>();
  /** Gives a number for each call, which is the same for equal ones. */
  const add = (siblings: Call[], depth: number): number[] => {
    let previous: { row: RecordedCall; shape: number } | undefined;
    return siblings.map((call) => {
      const row = rowOf(call, depth, failed);
      const start = rows.push(row) - 1;
      const key = JSON.stringify([row, add(call.calls, depth + 1)]);
      const shape = shapes.get(key) ?? shapes.size;
      shapes.set(key, shape);
      if (previous?.shape === shape) {
        rows.length = start;
        previous.row.times = (previous.row.times ?? 1) + 1;
      } else previous = { row, shape };
      return shape;
    });
  };
  add(calls, 0);
  return rows;
}

function* otherStatements(methods: WatchedMethod[]): Generator<{ path: string; line: number }> {
  const seen = new Set<unknown>();
  for (const { chosen, statements } of methods) {
    for (const { path, point } of statements) {
      if (seen.has(point.document)) continue;
      seen.add(point.document);
      for (const other of statementsIn(chosen.module, point.document))
        if (!isBrace(other.point)) yield { path, line: other.point.line };
    }
  }
}

function filesOf(methods: WatchedMethod[]): Recording['files'] {
  const files = new Map<string, Map<number, boolean>>();
  for (const { path, point, ranBy } of methods.flatMap(({ statements }) => statements)) {
    const lines = files.get(path) ?? new Map<number, boolean>();
    files.set(path, lines.set(point.line, ranBy.size > 0 || (lines.get(point.line) ?? false)));
  }
  // No range may span a method that was never called, or is not watched.
  for (const { path, line } of otherStatements(methods))
    if (files.get(path)?.has(line) === false) files.get(path)?.set(line, false);
  return [...files]
    .map(([path, lines]) => {
      const ranges: [number, number][] = [];
      let open: [number, number] | undefined;
      for (const [line, hasRun] of [...lines].sort(([one], [other]) => one - other)) {
        if (!hasRun) open = undefined;
        else if (open) open[1] = line;
        else ranges.push((open = [line, line]));
      }
      return { path, ranges };
    })
    .filter(({ ranges }) => ranges.length > 0);
}

export function reportOf(
  roots: Call[],
  methods: WatchedMethod[],
  verdicts: Verdicts,
): Omit<Recording, 'callCount' | 'leftOut'> {
  const tests = roots.filter((call) => call.owner === call);
  const failed = failedAmong(tests, verdicts);
  return { calls: flatten(roots, failed), files: filesOf(methods), ...suspectsIn(methods, failed, tests.length) };
}
