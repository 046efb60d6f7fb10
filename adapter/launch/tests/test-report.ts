import { noChosenTest, noTestMatches, runCutShort } from '../../errors/test-runs';
import type { LaunchContext } from '../launch-context';
import { PrintedLines } from '../printed-lines';
import type { Choice } from './choice';
import type { TestFilter } from './filter';
import { withoutRepeat } from './nunit';
import type { RunnerTest, TestCase, TestPlan } from './test-case';
import type { TestMethods } from './test-methods';

interface Verdict {
  outcome: 'passed' | 'failed' | 'skipped';
  durationMs: number;
  /** Why it failed or was skipped. */
  message?: string;
  stackTrace?: string;
  /** What the framework captured of its output. */
  output?: string;
}

export type RunnerResult = RunnerTest & Verdict;
/** A theory whose rows cannot be listed has one id, and a result for each row. */
export type TestResult = TestCase & Verdict;

export interface TestEvents {
  'sharpstep/testPlan': TestPlan;
  'sharpstep/testResult': TestResult;
  /** `completed` is false if the run broke off. A run that the client ends has no such event. */
  'sharpstep/testsEnded': { completed: boolean };
}

const labels = { passed: 'Passed', failed: 'Failed', skipped: 'Skipped' };
const keptLength = 4000;

/** Tells the client of each result, and the console of the run, in the same words for every runner. */
export class TestReport {
  readonly counts = { passed: 0, failed: 0, skipped: 0 };
  /** The end of what the runner has printed, for the message of a run that cannot start. */
  printed = '';

  private readonly lines = new PrintedLines();

  constructor(
    private readonly context: LaunchContext,
    private readonly methods: TestMethods,
  ) {}

  get total(): number {
    return this.counts.passed + this.counts.failed + this.counts.skipped;
  }

  readonly print: LaunchContext['programOutput'] = (stream, text) => {
    this.remember(text);
    this.lines.add(text);
    this.context.programOutput(stream, text);
  };

  remember(text: string): void {
    this.printed = (this.printed + text).slice(-keptLength);
  }

  record(reported: RunnerResult): void {
    const result = this.methods.describe({ ...reported, stackTrace: withoutRepeat(reported.stackTrace) });
    this.counts[result.outcome]++;
    this.context.sayOfTest(this.textOf(labels[result.outcome], result));
    this.context.testEvent('sharpstep/testResult', result);
  }

  /** An attempt that is retried is not the test's result. */
  noteAttempt(attempt: RunnerResult): void {
    this.context.say(this.textOf('Retrying', attempt));
  }

  private textOf(label: string, { name, durationMs, message, stackTrace, output = '' }: RunnerResult): string {
    const texts = [message, stackTrace, this.lines.take(output) || output.trim() === message?.trim() ? '' : output];
    const details = texts.flatMap((text) => (text ? text.trimEnd().split(/\r?\n/) : []));
    return [`${label} ${name} [${Math.round(durationMs)} ms]`, ...details.map((line) => `  ${line}`)].join('\n');
  }

  summarise(completed: boolean, asked: Choice | TestFilter | undefined): void {
    const { passed, failed, skipped } = this.counts;
    this.context.testEvent('sharpstep/testsEnded', { completed });
    if (!completed) this.context.say(runCutShort);
    else if (this.total === 0) this.context.say(asked && 'tests' in asked ? noChosenTest : noTestMatches(asked?.text));
    if (this.total === 0) return;
    const verdict = !completed || failed > 0 ? 'Failed!' : passed > 0 ? 'Passed!' : 'Skipped!';
    this.context.say(`${verdict} Failed: ${failed}, Passed: ${passed}, Skipped: ${skipped}, Total: ${this.total}`);
  }
}
