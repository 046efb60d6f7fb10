import { disposableList } from '../../cordebug/com';
import { breakpointNotes, conditionNotBool } from '../../errors/breakpoints';
import { callNotes, CallUnderWay } from '../../errors/calls';
import { asFailure, attempt, Failure } from '../../errors/failure';
import { parseTyped, type Typed } from '../../expressions/evaluator';
import { lazy } from '../../metadata/memo';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { typeName } from '../../target/types/names';
import { scalarName, type Value } from '../../values/value';
import type { PassingHits } from '../control/bound-breakpoints';
import { createScope, framePosition, type PositionSource } from '../control/scopes';
import type { EvaluationContext, EvaluationParts } from '../evaluation/context';
import { evaluate, requireAnswer } from '../evaluation/evaluate';
import { KeptBindings } from '../evaluation/kept-bindings';
import { policies, type Policy } from '../evaluation/policy';
import type { EngineEvent, StopReason } from '../messages/events';
import type { ModuleParts } from '../modules/parts';
import { textOf } from '../variables/text';
import { parseHitCount } from './hit-count';
import { type LogPart, parseLogMessage } from './log-message';
import { tokenText } from './log-tokens';

export type TriggerParts = ModuleParts & EvaluationParts;

export interface TriggerOptions {
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
  /** If false, the condition and the message run no code in the program. */
  allowSideEffects?: boolean;
}

/** Where a condition is evaluated, if not in the thread's innermost frame with its own variables. */
export interface HitPosition {
  frame: Frame;
  position: PositionSource;
}

/** The expressions of which the user has been told that they have no effect. */
const reported = new WeakSet<Typed>();

/** One hit, as far as expressions need it. */
interface Hit {
  readonly frame: Frame;
  readonly thread: Thread;
  readonly kept: KeptBindings | undefined;
  readonly context: () => EvaluationContext;
}

function hitOf(parts: TriggerParts, thread: Thread, results: Disposable[], at?: HitPosition): Hit | undefined {
  const { target, compiled } = parts;
  const frame = at?.frame ?? target.hitFrames.of(thread);
  if (!frame) return undefined;
  const kept = at ? undefined : KeptBindings.at(target, thread, frame);
  const context = lazy(() => {
    const scope = compiled.withDeclared(createScope(target, at?.position ?? framePosition(frame)));
    return { parts, scope, thread, own: (result: Disposable) => results.push(result) };
  });
  // The console's variables come and go, and hide the members of their names.
  return { frame, thread, context, kept: kept && compiled.withDeclared(kept.scope) === kept.scope ? kept : undefined };
}

function valueOf(typed: Typed, policy: Policy, context: EvaluationContext): Value {
  const { value, lostEffect } = requireAnswer(evaluate(typed, policy, context));
  if (lostEffect && !reported.has(typed)) {
    reported.add(typed);
    context.parts.emit({ kind: 'output', source: 'notice', text: `${callNotes.triggerWithoutEffect(typed.text)}\n` });
  }
  return value;
}

const formatAtEnd = /(,\s*-?\d+\s*|:[^(){}"]{0,100})$/;
const isReadable = (text: string): boolean => !(parseTyped(text).syntax instanceof Failure);

/** A hole with a width or a format, as in `{price,8:F2}`, means what it does in an interpolated string. */
function withFormatApplied(part: LogPart): LogPart {
  if (part.kind !== 'expression' || !formatAtEnd.test(part.text) || isReadable(part.text)) return part;
  const text = `$"{${part.text}}"`;
  // Otherwise the colon may be that of a `?:` which only the compiler can read.
  return isReadable(text) || !part.text.includes('?') ? { ...part, text } : part;
}

type Outcome =
  | { kind: 'false' | 'counted' | 'stop' }
  | { kind: 'logged'; line: EngineEvent }
  | { kind: 'failed'; description: string };

/** What a hit leads to. It counts if the condition holds; one that the hit count accepts logs, or else stops. */
export class Trigger {
  /** Nothing where every hit stops or logs. */
  readonly passing: PassingHits | undefined;
  private readonly condition: string | undefined;
  private readonly hitsToPass: ((hits: number) => number) | undefined;
  private readonly message: LogPart[] | undefined;
  private readonly parsed = new Map<string, Typed>();
  private readonly limits: Partial<Policy>;
  private hits = 0;

  constructor({ condition, hitCondition, logMessage, allowSideEffects = true }: TriggerOptions) {
    this.limits = allowSideEffects ? {} : { effects: 'never' };
    this.condition = condition?.trim() || undefined;
    this.hitsToPass = hitCondition?.trim() ? parseHitCount(hitCondition) : undefined;
    this.message = logMessage ? parseLogMessage(logMessage).map(withFormatApplied) : undefined;
    const passing = {
      condition: this.condition === undefined ? undefined : this.parse(this.condition),
      allowance: () => this.hitsToPass?.(this.hits) ?? 0,
      count: (hits: number) => (this.hits += hits),
    };
    this.passing = (passing.condition ?? this.hitsToPass) && passing;
  }

  /** As far as can be told before a hit. */
  get needsCompiler(): boolean {
    const texts = [
      this.condition ?? [],
      (this.message ?? []).flatMap((part) => (part.kind === 'expression' ? part.text : [])),
    ];
    return texts.flat().some((text) => this.parse(text).syntax instanceof Failure);
  }

  fire(parts: TriggerParts, thread: Thread, stop: StopReason, at?: HitPosition): StopReason | undefined {
    const outcome = this.outcomeOf(parts, thread, at);
    this.record(parts, outcome);
    if (outcome.kind === 'failed') return { ...stop, description: outcome.description, text: outcome.description };
    return outcome.kind === 'stop' ? stop : undefined;
  }

  /** See `BreakpointOwner.passes`. */
  passes(parts: TriggerParts, thread: Thread): (() => void) | undefined {
    const outcome = this.needsCompiler ? undefined : attempt(() => this.outcomeOf(parts, thread));
    return outcome && outcome.kind !== 'stop' && outcome.kind !== 'failed'
      ? () => this.record(parts, outcome)
      : undefined;
  }

  /** The stack is not touched unless a condition or a message needs it, as that is most of what a hit costs. */
  private outcomeOf(parts: TriggerParts, thread: Thread, at?: HitPosition): Outcome {
    using results = disposableList<Disposable>([]);
    const hit = this.condition !== undefined || this.message ? hitOf(parts, thread, results, at) : undefined;
    if (this.condition !== undefined && hit) {
      try {
        if (!this.holds(this.condition, parts, hit)) return { kind: 'false' };
      } catch (error) {
        return {
          kind: 'failed',
          description: breakpointNotes.conditionFailed(this.condition, asFailure(error).message),
        };
      }
    }
    if (this.hitsToPass?.(this.hits)) return { kind: 'counted' };
    if (!this.message || !hit) return { kind: 'stop' };
    return { kind: 'logged', line: this.lineOf(this.message, parts, hit) };
  }

  private record(parts: TriggerParts, outcome: Outcome): void {
    if (outcome.kind === 'failed') parts.emit({ kind: 'output', source: 'notice', text: `${outcome.description}\n` });
    else if (outcome.kind !== 'false') this.hits++;
    if (outcome.kind === 'logged') parts.emit(outcome.line);
  }

  private holds(condition: string, parts: TriggerParts, { kept, context }: Hit): boolean {
    const typed = this.parse(condition);
    const policy = (): Policy => ({ ...policies.condition(parts.target.types.primitive('bool')), ...this.limits });
    const result = kept?.valueOf(typed) ?? valueOf(typed, policy(), context());
    if (scalarName(result.type) !== 'bool') throw conditionNotBool(typeName(result.type));
    return result.scalar() === true;
  }

  private lineOf(message: LogPart[], parts: TriggerParts, { frame, thread, kept, context }: Hit): EngineEvent {
    const texts = message.map((part) => {
      if (part.kind === 'text') return part.text;
      try {
        if (part.kind === 'token') return tokenText(part.name, parts, thread, frame, this.hits + 1);
        const expression = this.parse(part.text);
        const known = kept?.valueOf(expression);
        if (kept && known) return textOf(known, kept.scope, expression.format);
        const value = valueOf(expression, { ...policies.logpoint, ...this.limits }, context());
        return textOf(value, context().scope, expression.format);
      } catch (error) {
        if (error instanceof CallUnderWay) throw error;
        return `<error: ${asFailure(error).message}>`;
      }
    });
    const range = frame.statement && parts.sources.rangeOf(frame.module, frame.statement);
    return { kind: 'output', source: 'logpoint', text: `${texts.join('')}\n`, range };
  }

  private parse(text: string): Typed {
    const expression = this.parsed.get(text) ?? parseTyped(text);
    this.parsed.set(text, expression);
    return expression;
  }
}
