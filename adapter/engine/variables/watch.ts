// An expression that the client asks for, shown as a row.
import { callNotes } from '../../errors/calls';
import { notStopped } from '../../errors/run-control';
import { parseTyped, type Typed } from '../../expressions/evaluator';
import type { Point } from '../../target/sequence-points';
import { namedPart } from '../../target/types/type';
import { type Row, storedRow } from '../../values/display/row';
import { stringPieces } from '../../values/display/scalar-text';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import type { Answer } from '../evaluation/answer';
import { contextAt, type EvaluationContext } from '../evaluation/context';
import { evaluate, type Evaluated, requireAnswer } from '../evaluation/evaluate';
import { policies, type Policy } from '../evaluation/policy';
import type { SourceFile } from '../messages/events';
import { announcingChanges } from './announce-changes';
import { hoverScope } from './hover/hover-scope';
import { hoveredFile } from './hover/hovered-file';
import { Inspector } from './inspector';
import { resultsRow } from './outcome';
import type { StopRequest } from './parts';
import type { ShownRow } from './shown-row';
import { configuredFormat, formatOf } from './view';

export interface Watch {
  expression: string;
  frameId?: number;
  purpose: 'console' | 'watch' | 'hover' | 'clipboard';
  hex?: boolean;
  progressId?: string;
  /** Where the expression of a hover stands. */
  place?: Point & { file: SourceFile };
}

const policyOf = ({ purpose }: Watch): Policy => policies[purpose === 'clipboard' ? 'hover' : purpose];

export function showWatch(at: StopRequest, watch: Watch): ShownRow | Promise<ShownRow> {
  const { parts, stop } = at;
  const { expression, frameId, place } = watch;
  if (!place) return showIn(at, watch, () => stop.scope(frameId));
  return hoveredFile(parts, place.file, stop.scope(frameId).position.method.module).then((file) => {
    if (parts.control && parts.control.stop !== stop) throw notStopped();
    return showIn(at, watch, () => hoverScope(stop.scope(frameId), expression, file, place));
  });
}

function showIn(at: StopRequest, watch: Watch, scope: () => Scope): ShownRow | Promise<ShownRow> {
  const { parts, stop, request } = at;
  const typed = parseTyped(watch.expression);
  const policy = policyOf(watch);
  const context = (): EvaluationContext => ({
    ...contextAt(parts, stop, scope(), request),
    progressId: watch.progressId,
  });
  const show = (evaluated: Evaluated): ShownRow => {
    const answer = requireAnswer(evaluated);
    const row = rowOf(at, watch, typed, answer);
    const { lostEffect } = answer;
    return lostEffect ? { ...row, text: `${row.text} (${callNotes.withoutEffect[lostEffect]})`, isString: false } : row;
  };
  if (watch.purpose === 'console') return announcingChanges(at, () => show(evaluate(typed, policy, context())));

  const evaluated = evaluate(typed, policy, context());
  if (evaluated.kind !== 'compilerNotReady') return show(evaluated);
  return parts.compiled.roslyn.warmUp().then(() => {
    if (parts.control && parts.control.stop !== stop) throw notStopped();
    // Other requests may have run code meanwhile, or declared variables.
    return show(evaluate(typed, { ...policy, mustNotWait: false }, context()));
  });
}

function rowOf(at: StopRequest, watch: Watch, { format: specifiers }: Typed, { value, path, again }: Answer): ShownRow {
  const { expression, frameId, purpose, hex } = watch;
  if (namedPart(value.type)?.primitive === 'void') return { name: expression, text: '', reference: 0, kind: 'data' };
  const configured = configuredFormat(at.parts.settings);
  const { raw = configured.raw, unquoted, ...inherited } = formatOf(specifiers);
  const format = { ...configured, hex, ...inherited };
  const isPassive = policyOf(watch).effects === 'never';
  const inspector = new Inspector(at, { scope: at.stop.scope(frameId), isPassive, format });
  if (specifiers.includes('results')) {
    const { view, funcEval } = inspector.viewer;
    return inspector.read(resultsRow(expression, { sequence: value, path }, view, isPassive ? undefined : funcEval));
  }
  const holding = (result: Value): Row => storedRow(expression, result, path);
  const long = purpose === 'clipboard' ? longString(value) : undefined;
  const whole = purpose === 'clipboard' && !long;
  const row = inspector.read(holding(value), again && (() => holding(again())), { raw, unquoted, whole });
  return long ? { ...row, encodedText: Array.from(stringPieces(long, { unquoted }), encoded) } : row;
}

/** A text is copied half a dozen times on its way to the client, which for one of this length takes too much memory. */
const longStringLength = 2 ** 20;

function longString({ actual }: Value): Value | undefined {
  const isString = namedPart(actual.type)?.primitive === 'string' && !actual.isNull;
  return isString && actual.length >= longStringLength ? actual : undefined;
}

function encoded(text: string): Uint8Array {
  const json = JSON.stringify(text).slice(1, -1);
  const bytes = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(json)));
  bytes.write(json);
  return bytes;
}
