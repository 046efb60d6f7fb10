import * as vscode from 'vscode';
import { isSamePath } from '../../adapter/client/files';
import type { BuildMessage, TestList, TestPlan, TestResult } from '../../adapter/client/protocol';
import { testNotBuilt, testWithoutResult } from '../../adapter/errors/extension';
import { withoutDialog, type Follower } from '../session/sessions';
import { failureMessages } from './failure-messages';
import { caseKey } from './project-tests';
import { RunOutput } from './run-output';
import { withAncestors, withDescendants, type TestTree } from './test-tree';

/** Results of rows that were not listed are gathered for this long, as each change of the tree costs all of it. */
const gatheringMs = 100;

export interface RunSubject {
  project: string;
  /** The items that the session is to run, as far as that is known before its build. */
  items: vscode.TestItem[];
  /** The view has started it, and shows why it fails. */
  isOwn: boolean;
  /** Told of the session's listing, before any result. */
  onList: (list: TestList, asOfMs: number) => void;
}

/** Carries the results of one session, which runs one target framework of one project, to the Testing view. */
export class SessionRun implements Follower {
  plan: TestPlan | undefined;
  /** By Cancel, or by the debugger's Stop. */
  wasStopped = false;
  readonly ended: Promise<void>;
  /** Resolves once the session builds no more. */
  readonly built: Promise<void>;
  private readonly resolvers: { ended?: () => void; built?: () => void } = {};
  private readonly startedMs = Date.now();
  private readonly output: RunOutput;
  private readonly results: TestResult[] = [];
  private readonly unreported = new Set<vscode.TestItem>();
  /** The items that have no result yet, by their tests' ids and names. */
  private waiting = new Map<string, vscode.TestItem[]>();
  private readonly reported = new Set<vscode.TestItem>();
  private readonly failed = new Set<vscode.TestItem>();
  private unlisted: TestResult[] = [];
  private gathering: NodeJS.Timeout | undefined;
  private buildErrors: BuildMessage[] = [];
  private refusal: string | undefined;
  private completed = false;
  private hasExited = false;
  private stop: (() => void) | undefined;
  private cancelling: vscode.Disposable | undefined;

  constructor(
    private readonly run: vscode.TestRun,
    private readonly tree: TestTree,
    private readonly subject: RunSubject,
  ) {
    this.output = new RunOutput(run);
    this.ended = new Promise((resolve) => (this.resolvers.ended = resolve));
    this.built = new Promise((resolve) => (this.resolvers.built = resolve));
  }

  follow(session: vscode.DebugSession): this {
    this.stop = () => void vscode.debug.stopDebugging(session);
    this.expect(this.subject.items.flatMap(withDescendants));
    this.showBusy(this.unreported.size === 0);
    return this;
  }

  readonly onEvent: Follower['onEvent'] = ({ event, body }) => {
    // Until its adapter has the launch, the editor would forget the session and leave it running.
    if (event !== 'initialized') this.heedCancel();
    if (event === 'output') this.output.addEvent(body);
    else if (event === 'sharpstep/build')
      this.buildErrors = body.messages.filter(({ severity }) => severity === 'error');
    else if (event === 'terminated') this.hasExited = true;
    else if (event === 'sharpstep/testPlan') this.begin(body);
    else if (event === 'sharpstep/testResult') this.receive(body);
    else if (event === 'sharpstep/testsEnded') {
      this.completed = body.completed;
      this.placeUnlisted();
      this.output.release();
    }
  };

  readonly onRequest: Follower['onRequest'] = ({ command }) => {
    // The editor also disconnects from a session that has ended by itself.
    if (command === 'terminate' || (command === 'disconnect' && !this.refusal && !this.hasExited))
      this.wasStopped = true;
  };

  readonly onResponse: Follower['onResponse'] = (response) => {
    if (response.command !== 'launch' || response.success) return;
    this.refusal = response.message;
    if (this.subject.isOwn || this.wasStopped) withoutDialog(response);
  };

  onEnd(): void {
    this.cancelling?.dispose();
    this.placeUnlisted();
    this.output.release();
    this.showBusy(false);
    this.wasStopped ||= this.run.token.isCancellationRequested;
    if (!this.wasStopped && this.refusal) this.reportRefusal(this.refusal);
    else if (!this.wasStopped) this.conclude();
    for (const resolve of Object.values(this.resolvers)) resolve();
  }

  private heedCancel(): void {
    if (this.cancelling || !this.stop) return;
    this.cancelling = this.run.token.onCancellationRequested(this.stop);
  }

  private get items(): vscode.TestItem[] {
    const root = this.plan && this.tree.frameworkItem(this.subject.project, this.plan.targetFramework);
    return root ? withDescendants(root) : [];
  }

  /** A method that is to get rows is left out: the editor would count it as a skipped test. */
  private expect(items: vscode.TestItem[]): void {
    for (const item of items) {
      const test = this.tree.nodeOf(item)?.test;
      if (!test) continue;
      this.unreported.add(item);
      if (test.id !== undefined || !test.hasRows) this.run.started(item);
    }
  }

  private showBusy(isBusy: boolean): void {
    const item = this.tree.itemOf(this.subject.project);
    if (item) item.busy = isBusy;
  }

  private begin(plan: TestPlan): void {
    this.plan = plan;
    this.resolvers.built?.();
    this.subject.onList(plan, this.startedMs);
    if (plan.echoesOutput) this.output.holdProgramOutput();
    const chosen = new Set(plan.chosen);
    const { items } = this;
    this.unreported.clear();
    // A launch goes on after a failed listing only if all tests are to run.
    if (plan.problem) this.expect(items);
    else this.expect(items.filter((item) => item.children.size === 0 && chosen.has(this.idOf(item) ?? '')));
    this.showBusy(!plan.chosen);
    this.index();
  }

  private idOf(item: vscode.TestItem): string | undefined {
    return this.tree.nodeOf(item)?.test?.id;
  }

  private index(): void {
    this.waiting = new Map();
    for (const item of this.items.filter((each) => !this.reported.has(each))) {
      const test = this.tree.nodeOf(item)?.test;
      if (test) this.waiting.set(caseKey(test), [...(this.waiting.get(caseKey(test)) ?? []), item]);
    }
  }

  private receive(result: TestResult): void {
    this.results.push(result);
    const item = this.waiting.get(caseKey(result))?.shift();
    if (item) return this.record(result, item);
    this.unlisted.push(result);
    this.gathering ??= setTimeout(() => this.placeUnlisted(), gatheringMs);
  }

  private placeUnlisted(): void {
    clearTimeout(this.gathering);
    const results = this.unlisted;
    [this.unlisted, this.gathering] = [[], undefined];
    const { project } = this.subject;
    if (!this.plan || results.length === 0 || !this.tree.itemOf(project)) return;
    this.tree.testsOf(project).addReported(this.plan.targetFramework, results);
    this.tree.show(project);
    this.index();
    for (const result of results) this.record(result, this.waiting.get(caseKey(result))?.shift());
  }

  /** There is no item for a test that has been edited away during the run. */
  private record(result: TestResult, item: vscode.TestItem | undefined): void {
    this.output.addResult(result, item);
    if (!item) return;
    this.reported.add(item);
    this.unreported.delete(item);
    if (result.outcome === 'passed') this.run.passed(item, result.durationMs);
    else if (result.outcome === 'skipped') this.run.skipped(item);
    else this.run.failed(item, failureMessages(result, item), result.durationMs);

    // Rerun Failed Tests takes the items that have failed themselves, and a row that cannot run alone is not run.
    const unit = withAncestors(item).find((each) => this.tree.nodeOf(each)?.choice);
    if (!unit || unit === item) return;
    this.unreported.delete(unit);
    if (result.outcome === 'failed') this.failed.add(unit);
    if (this.failed.has(unit)) this.run.failed(unit, []);
    else if (result.outcome === 'passed') this.run.passed(unit);
  }

  /** What a complete run leaves without a result, such as an explicit test, the editor shows as skipped. */
  private conclude(): void {
    const { project } = this.subject;
    if (!this.completed) {
      const reason = this.plan?.problem ?? testWithoutResult;
      for (const item of this.unreported) this.run.errored(item, new vscode.TestMessage(reason));
    } else if (this.plan && this.tree.itemOf(project)) {
      this.tree.testsOf(project).dropStaleRows(this.plan.targetFramework, this.results, new Set(this.plan.chosen));
      this.tree.show(project);
    }
  }

  /** Each test is marked, and not its project: Rerun Failed Tests would run all of that. */
  private reportRefusal(refusal: string): void {
    const item = this.tree.itemOf(this.subject.project);
    if (!item) return;
    if (this.buildErrors.length > 0) this.tree.controller.invalidateTestResults(item);
    else this.output.addEvent({ output: `${refusal}\n` });
    const tests = withDescendants(item).filter((each) => this.tree.nodeOf(each)?.test);
    const errorsIn = (test: vscode.TestItem): BuildMessage[] => {
      const { uri, range = test.parent?.range } = test;
      const isInside = ({ file, line }: BuildMessage): boolean =>
        !!uri && !!range && range.start.line < line && line <= range.end.line + 1 && isSamePath(file, uri.fsPath);
      return this.buildErrors.filter(isInside);
    };
    const marked = tests.filter((test) => this.unreported.has(test) || errorsIn(test).length > 0);
    // A message is drawn at its test, so an error that lies elsewhere is left to Problems.
    for (const test of marked.length > 0 ? marked : [item]) {
      const texts = this.buildErrors.length > 0 ? errorsIn(test).map(testNotBuilt) : [refusal];
      this.run.errored(
        test,
        texts.map((text) => new vscode.TestMessage(text)),
      );
    }
  }
}
