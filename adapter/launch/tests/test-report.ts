import { noTestMatches, runCutShort } from '../../errors/test-runs';
import type { LaunchContext } from '../launch-context';

/** The body of a `sharpstep/testResult` event. */
export interface TestResult {
  /** As the framework shows it, with the arguments of a data row. */
  name: string;
  /** What a filter knows as `FullyQualifiedName`, where the runner tells it. */
  fullyQualifiedName?: string;
  /** A line of its method, where the runner tells it. A row that NUnit has renamed has no other sign of its method. */
  location?: { path: string; line: number };
  outcome: 'passed' | 'failed' | 'skipped';
  durationMs: number;
  /** Why it failed or was skipped. */
  message?: string;
  stackTrace?: string;
  /** What the framework captured of its output. */
  output?: string;
}

const labels = { passed: 'Passed', failed: 'Failed', skipped: 'Skipped' };
const keptLength = 4000;

/** Tells the client of each result, and the console of the run, in the same words for every runner. */
export class TestReport {
  readonly counts = { passed: 0, failed: 0, skipped: 0 };
  /** The end of what the runner has printed, for the message of a run that cannot start. */
  printed = '';

  constructor(private readonly context: LaunchContext) {}

  get total(): number {
    return this.counts.passed + this.counts.failed + this.counts.skipped;
  }

  readonly print: LaunchContext['programOutput'] = (stream, text) => {
    this.remember(text);
    this.context.programOutput(stream, text);
  };

  remember(text: string): void {
    this.printed = (this.printed + text).slice(-keptLength);
  }

  record(result: TestResult): void {
    this.counts[result.outcome]++;
    this.show(labels[result.outcome], result);
    this.context.testResult(result);
  }

  /** An attempt that is retried is not the test's result. */
  noteAttempt(attempt: TestResult): void {
    this.show('Retrying', attempt);
  }

  private show(label: string, { name, durationMs, message, stackTrace, output }: TestResult): void {
    const details = [message, stackTrace, output].flatMap((text) => (text ? text.trimEnd().split(/\r?\n/) : []));
    const lines = [`${label} ${name} [${Math.round(durationMs)} ms]`, ...details.map((line) => `  ${line}`)];
    this.context.say(lines.join('\n'));
  }

  summarise(completed: boolean, filter: string | undefined): void {
    const { passed, failed, skipped } = this.counts;
    if (!completed) this.context.say(runCutShort);
    else if (this.total === 0) this.context.say(noTestMatches(filter));
    if (this.total === 0) return;
    const verdict = !completed || failed > 0 ? 'Failed!' : passed > 0 ? 'Passed!' : 'Skipped!';
    this.context.say(`${verdict} Failed: ${failed}, Passed: ${passed}, Skipped: ${skipped}, Total: ${this.total}`);
  }
}
