import path from 'node:path';
import type { DapEvent, TestResult } from '../client/protocol';
import { parseStackTrace } from '../client/test-failures';
import { cut, firstWithin } from './answer';
import { shortPath } from './frames';

interface Failure {
  name: string;
  message?: string;
  /** The innermost places in the user's code. */
  at?: string;
  /** Of a theory: how many rows have failed, and the first of them. `message` is then that of the first. */
  failedRows?: number;
  rows?: string[];
}

export interface TestSummary {
  passed: number;
  /** Left out where none is known to have failed, but some may have. */
  failed?: number;
  skipped: number;
  failures?: Failure[];
  unfinished?: string;
}

const lengths = { message: 500, rowMessage: 140, rows: 500, failures: 2500 };
const placesShown = 3;

/** The exceptions with which the frameworks fail a test. */
const assertions =
  /^(Xunit\.Sdk\.|NUnit\.Framework\.\w*Assert|Microsoft\.VisualStudio\..*AssertFailed|TUnit\.Assertions\.|Shouldly\.)/;

export const methodOfTest = ({ className, method, name }: TestResult): string =>
  className && method ? `${className}.${method}` : name.replace(/\(.*/s, '');

function placesOf({ stackTrace = '' }: TestResult): string | undefined {
  const places = parseStackTrace(stackTrace).flatMap(({ file, line }) =>
    // The frameworks' own sources are under this root.
    file && path.isAbsolute(file) && !/^[\\/]_[\\/]/.test(file) ? `${shortPath(file)}:${line}` : [],
  );
  return [...new Set(places)].slice(0, placesShown).join(' < ') || undefined;
}

function failureOf(method: string, [first, ...others]: [TestResult, ...TestResult[]]): Failure {
  const failure = {
    name: first.name,
    message: first.message && cut(first.message, lengths.message),
    at: placesOf(first),
  };
  if (others.length === 0) return failure;
  const rows = [first, ...others].map(({ name, message = '' }) => {
    const row = cut(/\(.*/s.exec(name)?.[0] ?? name, lengths.rowMessage);
    // The first line of an assertion's message is the same for each row.
    const detail = message
      .replace(/^.*\n(?=.)/, '')
      .replace(/\s+/g, ' ')
      .trim();
    return message === first.message ? row : `${row} ${cut(detail, lengths.rowMessage)}`;
  });
  return { ...failure, name: method, failedRows: rows.length, rows: firstWithin(rows, lengths.rows) };
}

/** The results of a run of tests so far. */
export class TestResults {
  private readonly results: TestResult[] = [];
  private readonly told = new Set<TestResult>();
  /** A runner reports in batches, and never reports the test that the program is stopped in. */
  private failedAssertions = 0;
  private isRun = false;
  private isComplete = false;

  note({ event, body }: DapEvent): void {
    if (event === 'sharpstep/testPlan') this.isRun = true;
    if (event === 'sharpstep/testResult') this.results.push(body);
    if (event === 'sharpstep/testsEnded') this.isComplete = body.completed;
  }

  /** For an exception that has left the user's code. */
  noteUncaught(type: string): void {
    if (assertions.test(type)) this.failedAssertions++;
  }

  /** While the run goes on, each failure is told once. */
  summary(hasEnded: boolean): TestSummary | undefined {
    if (this.results.length === 0 && !(this.isRun && hasEnded && !this.isComplete)) return undefined;
    const having = (wanted: string): TestResult[] => this.results.filter(({ outcome }) => outcome === wanted);
    const byMethod = new Map<string, [TestResult, ...TestResult[]]>();
    for (const result of having('failed').filter((failed) => hasEnded || !this.told.has(failed))) {
      this.told.add(result);
      const rows = byMethod.get(methodOfTest(result));
      if (rows) rows.push(result);
      else byMethod.set(methodOfTest(result), [result]);
    }
    const failures = firstWithin(
      [...byMethod].map(([method, rows]) => failureOf(method, rows)),
      lengths.failures,
    );
    const others = [...byMethod.keys()].slice(failures.length).map((name) => ({ name }));
    const failed = having('failed').length;
    return {
      passed: having('passed').length,
      failed: this.isComplete ? failed : Math.max(failed, this.failedAssertions) || undefined,
      skipped: having('skipped').length,
      failures: failures.length > 0 ? [...failures, ...firstWithin(others, lengths.rows)] : undefined,
      unfinished: this.isComplete
        ? undefined
        : `The run ${hasEnded ? 'was cut short' : 'is not over'}: more tests may have passed or failed than are counted.`,
    };
  }
}
