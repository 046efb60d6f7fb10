import * as vscode from 'vscode';
import type { TestResult } from '../../adapter/client/protocol';
import { testWithoutResult } from '../../adapter/errors/extension';
import { isFile } from '../../adapter/launch/files';
import type { Follower } from '../session/sessions';
import { parseComparison, parseStackTrace } from './result-text';
import { childrenOf, withDescendants, type TestTree } from './test-tree';

/** Carries the results of one project's session to the Testing view. */
export class ProjectRun implements Follower {
  private readonly itemOf: (result: TestResult) => vscode.TestItem;
  private readonly reported = new Set<vscode.TestItem>();
  private refusal: string | undefined;
  private wasStopped = false;

  constructor(
    private readonly run: vscode.TestRun,
    private readonly tree: TestTree,
    private readonly project: vscode.TestItem,
    /** The methods that were asked for, if that is known. */
    private readonly expected: vscode.TestItem[],
    private readonly done: () => void,
  ) {
    this.itemOf = tree.matcher(project, expected);
    this.mark('enqueued');
  }

  readonly onEvent: Follower['onEvent'] = ({ event, body }) => {
    if (event === 'output') this.run.appendOutput(forTerminal(body.output));
    else if (event === 'process') this.mark('started');
    else if (event === 'sharpstep/testResult') this.record(body);
  };

  readonly onResponse: Follower['onResponse'] = ({ command, success, message }) => {
    if (command === 'launch' && !success) this.refusal = message;
    else if (command === 'terminate') this.wasStopped = true;
  };

  onEnd(): void {
    const unreported = this.expected.filter((method) => !this.reported.has(method));
    const isCancelled = this.run.token.isCancellationRequested || this.wasStopped;
    if (isCancelled) unreported.forEach((method) => this.run.skipped(method));
    else if (this.refusal) this.run.errored(this.project, new vscode.TestMessage(this.refusal));
    else unreported.forEach((method) => this.run.errored(method, new vscode.TestMessage(testWithoutResult)));
    if (!isCancelled) this.dropStaleRows();
    this.done();
  }

  private mark(state: 'enqueued' | 'started'): void {
    const tests = this.expected.flatMap(withDescendants).filter((item) => this.tree.isSingleTest(item));
    for (const test of tests) this.run[state](test);
  }

  private record(result: TestResult): void {
    const item = this.itemOf(result);
    this.reported.add(item).add(item.parent ?? item);
    if (result.output) this.run.appendOutput(forTerminal(result.output), undefined, item);
    if (result.outcome === 'passed') this.run.passed(item, result.durationMs);
    else if (result.outcome === 'skipped') this.run.skipped(item);
    else this.run.failed(item, failureOf(result, item), result.durationMs);
  }

  /** A row that its method no longer produces has been edited away. */
  private dropStaleRows(): void {
    for (const method of this.expected.filter((item) => this.reported.has(item))) {
      for (const row of childrenOf(method.children)) if (!this.reported.has(row)) method.children.delete(row.id);
    }
  }
}

const forTerminal = (text: string): string => text.replace(/\r?\n/g, '\r\n');

function failureOf(
  { message = 'The test failed.', stackTrace = '' }: TestResult,
  item: vscode.TestItem,
): vscode.TestMessage {
  const frames = parseStackTrace(stackTrace).map(({ method, file, line = 1 }) =>
    file && isFile(file)
      ? new vscode.TestMessageStackFrame(method, vscode.Uri.file(file), new vscode.Position(line - 1, 0))
      : new vscode.TestMessageStackFrame(method),
  );
  const values = parseComparison(message);
  const failure = values
    ? vscode.TestMessage.diff(message, values.expected, values.actual)
    : new vscode.TestMessage(message);
  const { uri = item.uri, position = (item.range ?? item.parent?.range)?.start } =
    frames.find(({ uri }) => uri?.fsPath === item.uri?.fsPath) ?? frames.find(({ uri }) => uri) ?? {};
  failure.location = uri && position && new vscode.Location(uri, position);
  failure.stackTrace = frames;
  return failure;
}
