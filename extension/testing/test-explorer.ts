import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { attempt } from '../../adapter/errors/failure';
import { findProject } from '../../adapter/launch/projects/find-project';
import { testsEntry } from '../configurations/entries';
import type { LanguageServer } from '../language-server';
import type { Follower, Sessions } from '../session/sessions';
import { Discovery } from './discovery';
import { ProjectRun } from './project-run';
import { childrenOf, projectItemOf, TestTree, withDescendants } from './test-tree';

/** Keeps the editor as it is during a run that nobody debugs. */
const unobtrusive = { suppressDebugToolbar: true, suppressDebugStatusbar: true, suppressDebugView: true };

/** The Testing view. Every run is a debug session, with or without the debugger. */
export class TestExplorer implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController('sharpstep', 'Sharpstep');
  private readonly tree = new TestTree(this.controller);
  private readonly discovery: Discovery;
  private readonly following: vscode.Disposable;

  constructor(
    server: LanguageServer,
    private readonly sessions: Sessions,
  ) {
    this.discovery = new Discovery(this.tree, server);
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discovery.readAll();
    const { Run, Debug } = vscode.TestRunProfileKind;
    this.controller.createRunProfile('Run', Run, (request) => this.run(request, true), true);
    this.controller.createRunProfile('Debug', Debug, (request) => this.run(request, false), true);
    this.following = sessions.follow((session) => this.followUnasked(session));
  }

  dispose(): void {
    vscode.Disposable.from(this.following, this.discovery, this.controller).dispose();
  }

  private async run(request: vscode.TestRunRequest, noDebug: boolean): Promise<void> {
    if (!request.include) await this.discovery.readAll();
    const excluded = new Set(request.exclude?.flatMap(withDescendants));
    const chosen = (request.include ?? childrenOf(this.controller.items)).flatMap((item) => without(excluded, item));
    const run = this.controller.createTestRun(request);
    try {
      // One after another, as projects that share a library cannot be built at once.
      for (const project of new Set(chosen.map(projectItemOf))) {
        const items = chosen.filter((item) => projectItemOf(item) === project);
        if (!run.token.isCancellationRequested) await this.runProject(run, project, items, noDebug);
      }
    } finally {
      run.end();
    }
  }

  private runProject(
    run: vscode.TestRun,
    project: vscode.TestItem,
    items: vscode.TestItem[],
    noDebug: boolean,
  ): Promise<void> {
    const filters = [...new Set(items.map((item) => this.tree.filterOf(item)))];
    const methods = items
      .flatMap((item) => (item.parent && this.tree.isMethod(item.parent) ? item.parent : withDescendants(item)))
      .filter((item) => this.tree.isMethod(item));
    const entry = {
      ...testsEntry(project.id, filters.every((filter) => filter !== undefined) ? filters : []),
      ...(noDebug && { internalConsoleOptions: 'neverOpen' }),
      suppressMultipleSessionWarning: true,
      __testRun: randomUUID(),
    };

    return new Promise((resolve) => {
      const subscriptions: vscode.Disposable[] = [];
      const finish = (): void => {
        vscode.Disposable.from(...subscriptions).dispose();
        resolve();
      };
      const follower = new ProjectRun(run, this.tree, project, [...new Set(methods)], finish);
      let hasSession = false;
      subscriptions.push(
        this.sessions.follow((session) => {
          if (session.configuration.__testRun !== entry.__testRun) return undefined;
          hasSession = true;
          subscriptions.push(run.token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
          return follower;
        }),
      );
      const folder = project.uri && vscode.workspace.getWorkspaceFolder(project.uri);
      const options = { noDebug, testRun: run, ...(noDebug && unobtrusive) };
      const settle = (): void => (hasSession ? undefined : finish());
      vscode.debug.startDebugging(folder, entry, options).then(settle, settle);
    });
  }

  /** Tests that F5, a lens or launch.json started show their results too. */
  private followUnasked({ configuration }: vscode.DebugSession): Follower | undefined {
    const { test, project, __testRun, pipeTransport } = configuration;
    if (!test || __testRun || pipeTransport || typeof project !== 'string') return undefined;
    const file = attempt(() => findProject(project, undefined, 'tests'));
    if (!file) return undefined;
    const item = this.tree.project(file);
    const run = this.controller.createTestRun(new vscode.TestRunRequest([item], [], undefined, false, true));
    return new ProjectRun(run, this.tree, item, [], () => run.end());
  }
}

/** The item itself, or those of its parts that are left when some are excluded. */
function without(excluded: Set<vscode.TestItem>, item: vscode.TestItem): vscode.TestItem[] {
  if (excluded.has(item)) return [];
  const isWhole = !withDescendants(item).some((part) => excluded.has(part));
  return isWhole ? [item] : childrenOf(item.children).flatMap((child) => without(excluded, child));
}
