import type { IlOffset } from '../../metadata/tokens';
import type { EmittedFrame, Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { AsyncCall } from '../async/model';
import { isTestRunner } from '../modules/test-frameworks';
import type { UserCode } from '../modules/user-code';

export interface RunningRow {
  kind: 'running';
  frame: Frame;
  /** An async call that has its result. It is on the stack only because it resumes its own caller, which is above it. */
  isFinished?: boolean;
  /** The program was stopped at this very frame, so it is shown whoever wrote it. */
  isStopLocation?: boolean;
}

export interface AwaitingRow {
  kind: 'awaiting';
  call: AsyncCall;
  /** In the await at which it is suspended. */
  offset: IlOffset;
  waitsFor?: string;
}

export interface LabelRow {
  kind: 'label';
  name: string;
}

export type MethodRow = RunningRow | AwaitingRow;

/** Stands for a run of the framework's frames. `entry` is the outermost: the one that the frame below called, if any. */
export interface FoldRow {
  kind: 'fold';
  entry: MethodRow;
  hasCaller: boolean;
}

/** One line of a stack as the user sees it. */
export type Row = MethodRow | FoldRow | LabelRow | EmittedFrame;

export const label = (text: string): LabelRow => ({ kind: 'label', name: `[${text}]` });

const moduleOf = (row: MethodRow): Module => (row.kind === 'running' ? row.frame.module : row.call.method.module);

/** By name, as a self-contained program has the framework in its own folder. Other libraries keep their frames. */
export const isFramework = (module: Module, userCode: UserCode): boolean =>
  /^(System|Microsoft)\./.test(module.assemblyName) && !userCode.isDebuggable(module);

export const isPlumbingModule = (module: Module, userCode: UserCode): boolean =>
  isFramework(module, userCode) || (isTestRunner(module.assemblyName) && !userCode.isDebuggable(module));

function isPlumbing(row: MethodRow, userCode: UserCode): boolean {
  if (row.kind === 'running' && row.isStopLocation) return false;
  if (row.kind === 'running' && row.isFinished) return true;
  return isPlumbingModule(moduleOf(row), userCode);
}

function foldOf(run: MethodRow[], hasCaller: boolean): Row[] {
  const entry = run.at(-1);
  // A single running frame says more in the same one row. Among awaiting callers it would pass for one of the user's.
  return entry && (run.length > 1 || entry.kind === 'awaiting') ? [{ kind: 'fold', entry, hasCaller }] : run;
}

/** Takes from `rows` no further than to the end of the run that it is asked for. */
export function* folded(rows: Iterable<Row>, userCode: UserCode): Generator<Row, void> {
  let run: MethodRow[] = [];
  for (const row of rows) {
    if ((row.kind === 'running' || row.kind === 'awaiting') && isPlumbing(row, userCode)) {
      run.push(row);
      continue;
    }
    yield* foldOf(run, row.kind !== 'label');
    run = [];
    yield row;
  }
  yield* foldOf(run, false);
}
