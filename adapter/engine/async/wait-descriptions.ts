// What a suspended call waits for, in words.
import { attempt } from '../../errors/failure';
import { userType } from '../../target/generated-names';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { qualifiedName, simpleName } from '../../target/types/names';
import { type NamedType, namedPart } from '../../target/types/type';
import { collectionOf } from '../../values/display/collections/known';
import { faultOf, statusOf } from '../../values/display/known/tasks';
import { Exception, summary } from '../../values/exception';
import { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import type { AsyncCall } from './model';
import type { Wait } from './wait-sources';

const taskType = 'System.Threading.Tasks.Task';
const mostSources = 3;
const longestMessage = 200;

const isTask = (value: Value): boolean => namedPart(value.actual.type)?.ancestor(taskType) !== undefined;

const states: Record<string, string> = {
  Created: 'a task that nobody has started',
  WaitingToRun: 'a task that is queued to run',
  Running: 'a task that is running',
  WaitingForChildrenToComplete: "a task's children",
  Canceled: 'its turn to resume: the task has been cancelled',
  RanToCompletion: 'its turn to resume: the task has completed',
};

/** Those that can have failed. `WhenAll` without results keeps no others. */
function membersOf(all: Value): Value[] {
  const kept = all.findField('m_tasks') ?? all.findField('_failedOrCanceled') ?? all.field('m_stateObject');
  if (kept.isNull || isTask(kept)) return kept.isNull ? [] : [kept];
  const items = collectionOf(kept.actual);
  return items ? Array.from({ length: items.count }, (_, index) => items.at(index).value) : [];
}

export class WaitDescriptions {
  private readonly sources = new Map<Address, Set<string>>();

  constructor(
    private readonly target: Target,
    waits: readonly Wait[],
    report: (fraction: number) => void,
  ) {
    for (const [index, { waiters, description }] of waits.entries()) {
      if (index % 512 === 0) report(index / waits.length);
      for (const waiter of attempt(() => waiters(target)) ?? []) {
        if (waiter.kind !== 'call') continue;
        const { address } = waiter.call;
        this.sources.set(address, (this.sources.get(address) ?? new Set<string>()).add(description));
      }
    }
  }

  /** For a call that awaits the one above it in its chain, there is something to say only if it awaits more than that. */
  of(call: AsyncCall, isInnermost: boolean): string | undefined {
    const sources = [...(this.sources.get(call.address) ?? [])];
    const known = [...sources.slice(0, mostSources), ...(sources.length > mostSources ? ['more'] : [])].join(', ');
    return attempt(() => {
      const task = call.awaited.task?.actual;
      const type = task && namedPart(task.type);
      if (!task || !type) return known || undefined;
      const combined = this.combination(task, type, known);
      return combined ?? (known || (isInnermost ? this.single(task, type) : undefined));
    });
  }

  private combination(task: Value, { definition: { name }, isCore }: NamedType, known: string): string | undefined {
    const among = known && ` (${known})`;
    if (isCore && /^(TwoTaskWhenAny|CompleteOnInvoke)Promise/.test(name)) return `the first of several tasks${among}`;
    if (!isCore || !name.startsWith('WhenAllPromise')) return undefined;
    const left = (task.findField('m_count') ?? task.field('_remainingToComplete')).number();
    if (left === 0) return undefined;
    const failures = membersOf(task).flatMap((member) => (member.isNull ? [] : (this.failureOf(member) ?? [])));
    const failed = failures.length === 1 ? 'another has failed' : `${failures.length} others have failed, first`;
    return `${left} ${left === 1 ? 'task' : 'tasks'} of WhenAll${among}${failures[0] ? `; ${failed} with ${failures[0]}` : ''}`;
  }

  private single(task: Value, { definition }: NamedType): string | undefined {
    if (!isTask(task)) return `an operation of ${qualifiedName(userType(definition), [], 'short')}`;
    const failure = this.failureOf(task);
    return failure ? `its turn to resume: the task has failed with ${failure}` : (states[statusOf(task)] ?? 'a task');
  }

  private failureOf(task: Value): string | undefined {
    const fault = faultOf(task);
    const exception = fault && Exception.from(new Overlay(this.target), fault, () => undefined);
    return (
      exception &&
      summary(simpleName(exception.type.definition), exception.message?.split('\n')[0]?.slice(0, longestMessage))
    );
  }
}
