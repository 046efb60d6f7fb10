import { disposableList } from '../../cordebug/com';
import { breakpointNotes, conditionNotBool } from '../../errors/breakpoints';
import { callNotes } from '../../errors/calls';
import { asFailure, Failure } from '../../errors/failure';
import { parseTyped, readExpression, type Typed } from '../../expressions/reader';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { typeName } from '../../target/types/names';
import type { Type } from '../../target/types/type';
import { scalarName, type Value } from '../../values/value';
import type { Occasion } from '../calls/caller';
import { compute } from '../calls/computing';
import type { StopReason } from '../events';
import { readTyped } from '../expressions/compiled-code';
import { textOf } from '../inspection/text';
import type { Run } from '../run';
import { createScope, framePosition } from '../scopes';
import { parseHitCount } from './hit-count';
import { type LogPart, parseLogMessage } from './log-message';
import { tokenText } from './log-tokens';

export interface TriggerOptions {
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
}

/** The expressions of which the user has been told that they have no effect. */
const reported = new WeakSet<Typed>();

function valueOf(run: Run, typed: Typed, occasion: Occasion, target?: Type): Value {
  const { text, syntax, format } = typed;
  const onEffectLost = (): void => {
    if (!reported.has(typed))
      run.emit({ kind: 'output', source: 'notice', text: `${callNotes.triggerWithoutEffect(text)}\n` });
    reported.add(typed);
  };
  const value = readTyped(typed, occasion.scope, (parsed) =>
    compute(occasion, 'value', (scope) => readExpression({ syntax: parsed, format }, scope), onEffectLost),
  );
  if (!(value instanceof Failure)) return value;
  // A condition `done = true` is a slip of the pen.
  if (target && !(syntax instanceof Failure) && syntax.kind === 'assignment') throw value;
  return run.compiled.run({ text, target }, occasion, value).value;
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

/** What a hit leads to. It counts if the condition holds; one that the hit count accepts logs, or else stops. */
export class Trigger {
  private readonly condition: string | undefined;
  private readonly acceptsCount: ((hits: number) => boolean) | undefined;
  private readonly message: LogPart[] | undefined;
  private readonly parsed = new Map<string, Typed>();
  private hits = 0;

  constructor({ condition, hitCondition, logMessage }: TriggerOptions) {
    this.condition = condition?.trim() || undefined;
    this.acceptsCount = hitCondition?.trim() ? parseHitCount(hitCondition) : undefined;
    this.message = logMessage ? parseLogMessage(logMessage).map(withFormatApplied) : undefined;
  }

  /** As far as can be told before a hit. */
  get needsCompiler(): boolean {
    const texts = [
      this.condition ?? [],
      (this.message ?? []).flatMap((part) => (part.kind === 'expression' ? part.text : [])),
    ];
    return texts.flat().some((text) => this.parse(text).syntax instanceof Failure);
  }

  /** The stack is not touched unless a condition or a message needs it, as that is most of what a hit costs. */
  fire(run: Run, thread: Thread, stop: StopReason): StopReason | undefined {
    const frame = this.condition !== undefined || this.message ? run.target.hitFrames.of(thread) : undefined;
    using results = disposableList<Disposable>([]);
    const scope = frame && run.compiled.withDeclared(createScope(run.target, framePosition(frame)));
    const occasion = scope && { run, scope, thread, own: (result: Disposable) => results.push(result) };
    if (this.condition !== undefined && occasion) {
      try {
        if (!this.holds(this.condition, run, occasion)) return undefined;
      } catch (error) {
        const description = breakpointNotes.conditionFailed(this.condition, asFailure(error).message);
        run.emit({ kind: 'output', source: 'notice', text: `${description}\n` });
        return { ...stop, description, text: description };
      }
    }
    this.hits++;
    if (this.acceptsCount?.(this.hits) === false) return undefined;
    if (!this.message || !frame || !occasion) return stop;
    this.log(this.message, run, frame, occasion);
    return undefined;
  }

  private holds(condition: string, run: Run, occasion: Occasion): boolean {
    const result = valueOf(run, this.parse(condition), occasion, run.target.types.primitive('bool'));
    if (scalarName(result.type) !== 'bool') throw conditionNotBool(typeName(result.type));
    return result.scalar() === true;
  }

  private log(message: LogPart[], run: Run, frame: Frame, occasion: Occasion): void {
    const { thread, scope } = occasion;
    const texts = message.map((part) => {
      if (part.kind === 'text') return part.text;
      try {
        if (part.kind === 'token') return tokenText(part.name, run, thread, frame, this.hits);
        const expression = this.parse(part.text);
        return textOf(valueOf(run, expression, occasion), scope, expression.format);
      } catch (error) {
        return `<error: ${asFailure(error).message}>`;
      }
    });
    const range = frame.statement && run.sources.rangeOf(frame.module, frame.statement);
    run.emit({ kind: 'output', source: 'logpoint', text: `${texts.join('')}\n`, range });
  }

  private parse(text: string): Typed {
    const expression = this.parsed.get(text) ?? parseTyped(text);
    this.parsed.set(text, expression);
    return expression;
  }
}
