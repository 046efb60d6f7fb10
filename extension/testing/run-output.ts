import type * as vscode from 'vscode';
import type { Events, TestResult } from '../../adapter/client/protocol';
import { PrintedLines } from '../../adapter/launch/printed-lines';

const headings = {
  passed: '\x1b[32mPassed\x1b[0m',
  failed: '\x1b[31mFailed\x1b[0m',
  skipped: '\x1b[33mSkipped\x1b[0m',
};

/** Writes a session's output to its run, with each line once, and a test's own under that test. */
export class RunOutput {
  private held: PrintedLines | undefined;

  constructor(private readonly run: vscode.TestRun) {}

  /** For a runner that prints what also comes with its results. What no result has claimed comes at the end. */
  holdProgramOutput(): void {
    this.held = new PrintedLines();
  }

  addEvent({ category, output, data }: Events['output']): void {
    if ((data as { isTestResult?: boolean } | undefined)?.isTestResult) return;
    if (this.held && category === 'stdout') this.held.add(output);
    else this.write(output);
  }

  addResult({ outcome, name, durationMs, message, stackTrace, output }: TestResult, item?: vscode.TestItem): void {
    this.held?.take(output ?? '');
    this.write(`${headings[outcome]} ${name} [${Math.round(durationMs)} ms]\n`);
    const indented = (text: string): string => `${text.trimEnd().replace(/^(?=.)/gm, '  ')}\n`;
    for (const text of [message, stackTrace]) if (text) this.write(indented(text));
    // NUnit gives the reason for a skip as output too.
    if (output && output.trim() !== message?.trim()) this.write(indented(output), item);
  }

  release(): void {
    for (const line of this.held?.drain() ?? []) this.write(`${line}\n`);
    this.held = undefined;
  }

  private write(text: string, item?: vscode.TestItem): void {
    this.run.appendOutput(text.replace(/\r?\n/g, '\r\n'), undefined, item);
  }
}
