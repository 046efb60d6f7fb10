import { disposableList } from '../../cordebug/com';
import { breakpointNotes, conditionNotBool } from '../../errors/breakpoints';
import { asFailure } from '../../errors/failure';
import { type Expression, parseExpression, readExpression } from '../../expressions/reader';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { typeName } from '../../target/types/names';
import { scalarName, type Value } from '../../values/value';
import type { Occasion } from '../calls/caller';
import { compute } from '../calls/computing';
import type { StopReason } from '../events';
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

const valueOf = (expression: Expression, occasion: Occasion): Value =>
  compute(occasion, 'value', (scope) => readExpression(expression, scope));

/** What a hit leads to. It counts if the condition holds; one that the hit count accepts logs, or else stops. */
export class Trigger {
  private readonly condition: string | undefined;
  private readonly acceptsCount: ((hits: number) => boolean) | undefined;
  private readonly message: LogPart[] | undefined;
  private readonly parsed = new Map<string, Expression>();
  private hits = 0;

  constructor({ condition, hitCondition, logMessage }: TriggerOptions) {
    this.condition = condition?.trim() || undefined;
    this.acceptsCount = hitCondition?.trim() ? parseHitCount(hitCondition) : undefined;
    this.message = logMessage ? parseLogMessage(logMessage) : undefined;
  }

  /** The stack is not touched unless a condition or a message needs it, as that is most of what a hit costs. */
  fire(run: Run, thread: Thread, stop: StopReason): StopReason | undefined {
    const frame = this.condition !== undefined || this.message ? thread.top : undefined;
    using results = disposableList<Disposable>([]);
    const scope = frame && createScope(run.target, framePosition(frame));
    const occasion = scope && { run, scope, thread, own: (result: Disposable) => results.push(result) };
    if (this.condition !== undefined && occasion) {
      try {
        if (!this.holds(this.condition, occasion)) return undefined;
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

  private holds(condition: string, occasion: Occasion): boolean {
    const result = valueOf(this.parse(condition), occasion);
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
        return textOf(valueOf(expression, occasion), scope, expression.format);
      } catch (error) {
        return `<error: ${asFailure(error).message}>`;
      }
    });
    const range = frame.statement && run.sources.rangeOf(frame.module, frame.statement);
    run.emit({ kind: 'output', source: 'logpoint', text: `${texts.join('')}\n`, range });
  }

  private parse(text: string): Expression {
    const expression = this.parsed.get(text) ?? parseExpression(text);
    this.parsed.set(text, expression);
    return expression;
  }
}
