import type { RunnerResult, TestReport } from './test-report';

interface Message {
  $type: string;
  TestCaseUniqueID?: string;
  TestUniqueID?: string;
  TestClassName?: string;
  TestMethodName?: string;
  TestDisplayName?: string;
  /** In seconds. */
  ExecutionTime?: number;
  Output?: string;
  Reason?: string;
  Messages?: string[];
  StackTraces?: (string | null)[];
  ExceptionTypes?: (string | null)[];
  /** For each exception, the one that it is inside of, or -1. */
  ExceptionParentIndices?: number[];
}

const opening = '{"$type":"';

const outcomes: Record<string, RunnerResult['outcome']> = {
  'test-passed': 'passed',
  'test-failed': 'failed',
  'test-skipped': 'skipped',
};

/** Sorts the output of xunit.v3's JSON reporter, one message a line, from what tests write to the same stream. */
export class XunitMessages {
  sawFinish = false;
  private pending = '';
  /** The full names of test cases and the display names of tests, by their ids. */
  private readonly names = new Map<string | undefined, string | undefined>();

  constructor(private readonly report: TestReport) {}

  /** A message can follow a test's unfinished line, and that line must show without waiting for its end. */
  read(text: string): void {
    this.pending += text;
    while (true) {
      const start = this.pending.indexOf(opening);
      this.printUpTo(start >= 0 ? start : this.pending.length - this.possibleOpening());
      const end = this.pending.indexOf('\n') + 1;
      if (start < 0 || end === 0) return;
      if (this.handle(this.pending.slice(0, end))) this.pending = this.pending.slice(end);
      else this.printUpTo(end);
    }
  }

  end(): void {
    this.printUpTo(this.pending.length);
  }

  /** How many of the last characters could be the start of a message. */
  private possibleOpening(): number {
    const tail = this.pending.slice(Math.max(0, this.pending.lastIndexOf('{')));
    return opening.startsWith(tail) ? tail.length : 0;
  }

  private printUpTo(end: number): void {
    if (end > 0) this.report.print('stdout', this.pending.slice(0, end));
    this.pending = this.pending.slice(end);
  }

  /** False for a line that only looks like a message. */
  private handle(line: string): boolean {
    let message: Message;
    try {
      message = JSON.parse(line) as Message;
    } catch {
      return false;
    }
    const { $type: type } = message;
    const outcome = outcomes[type];
    if (outcome) this.report.record(this.resultOf(message, outcome));
    else if (type === 'test-assembly-finished') this.sawFinish = true;
    else if (type === 'test-starting') this.names.set(message.TestUniqueID, message.TestDisplayName);
    else if (type === 'test-case-starting') {
      this.names.set(message.TestCaseUniqueID, `${message.TestClassName}.${message.TestMethodName}`);
    } else if (message.Messages) {
      // A failure outside any test, as in a fixture's clean-up.
      this.report.print('stderr', `${[...message.Messages, ...(message.StackTraces ?? [])].join('\n')}\n`);
    }
    return /^(test-|discovery-|before-|after-|error$|(internal-)?diagnostic$)/.test(type);
  }

  private resultOf(message: Message, outcome: RunnerResult['outcome']): RunnerResult {
    const fullyQualifiedName = this.names.get(message.TestCaseUniqueID);
    return {
      id: message.TestCaseUniqueID ?? '',
      name: this.names.get(message.TestUniqueID) ?? fullyQualifiedName ?? '',
      fullyQualifiedName,
      outcome,
      durationMs: (message.ExecutionTime ?? 0) * 1000,
      ...(message.Messages ? exceptionsOf(message) : { message: message.Reason }),
      output: message.Output || undefined,
    };
  }
}

/** In the form that xUnit gives them under other runners, which keeps each inner exception with its own stack. */
function exceptionsOf(message: Message): Pick<RunnerResult, 'message' | 'stackTrace'> {
  const { Messages = [], StackTraces = [], ExceptionTypes = [], ExceptionParentIndices: parents = [] } = message;
  const depthOf = (index: number): number => {
    const parent = parents[index] ?? -1;
    return parent >= 0 && parent < index ? 1 + depthOf(parent) : 0;
  };
  let outermost = 0;
  const parts = Messages.map((text, index) => {
    const [type, depth] = [ExceptionTypes[index], depthOf(index)];
    const heading = depth === 1 ? `#${++outermost} (${type}) ` : '';
    return {
      text: (depth ? `${'----'.repeat(depth)} ` : '') + (type && !type.startsWith('Xunit.') ? `${type} : ` : '') + text,
      trace: [depth ? `----- Inner Stack Trace ${heading}-----` : '', StackTraces[index]].filter(Boolean),
    };
  });
  return {
    message: parts.map(({ text }) => text).join('\n'),
    stackTrace: parts.flatMap(({ trace }) => trace).join('\n') || undefined,
  };
}
