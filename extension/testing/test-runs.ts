import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { attempt } from '../../adapter/errors/failure';
import { findProject } from '../../adapter/launch/projects/find-project';
import { testsEntry, type TestChoice } from '../configurations/entries';
import type { Follower, Sessions } from '../session/sessions';
import { otherFrameworks, type RunnerDiscovery } from './runner-discovery';
import { SessionRun } from './session-run';
import { childrenOf, editorPath, withAncestors, withDescendants, type TestTree } from './test-tree';

/** Keeps the editor as it is during a run that nobody debugs. */
const unobtrusive = { suppressDebugToolbar: true, suppressDebugStatusbar: true, suppressDebugView: true };

/** What one session runs. */
interface Part {
  project: string;
  items: vscode.TestItem[];
  configuration: vscode.DebugConfiguration;
}

/** Every run is a debug session for each project and target framework, with or without the debugger. */
export class TestRuns implements vscode.Disposable {
  private readonly following: vscode.Disposable;
  /** By the mark in their configurations, those that have been asked for and not begun. */
  private readonly starting = new Map<unknown, SessionRun>();
  /** Projects that share a library cannot be built at once. */
  private lastBuild = Promise.resolve();

  constructor(
    private readonly tree: TestTree,
    private readonly discovery: RunnerDiscovery,
    sessions: Sessions,
    private readonly profileFor: (noDebug: boolean) => vscode.TestRunProfile,
  ) {
    this.following = sessions.follow((session) => {
      const mark: unknown = session.configuration.__testRun;
      const asked = this.starting.get(mark);
      this.starting.delete(mark);
      return asked?.follow(session) ?? this.followUnasked(session);
    });
  }

  dispose(): void {
    this.following.dispose();
  }

  async run(request: vscode.TestRunRequest, noDebug: boolean): Promise<void> {
    const { controller } = this.tree;
    const excluded = new Set(request.exclude?.flatMap(withDescendants));
    const chosen = (request.include ?? childrenOf(controller.items))
      .flatMap((item) => without(excluded, item))
      .flatMap((item) => this.unitsOf(item));
    const rootOf = (item: vscode.TestItem) =>
      withAncestors(item).find((each) => this.tree.nodeOf(each)?.framework !== undefined);
    const parts = [...new Set(chosen.map(rootOf))].flatMap((root) =>
      root ? this.partOf(root, [...new Set(chosen.filter((item) => rootOf(item) === root))], noDebug) : [],
    );

    const run = controller.createTestRun(request);
    for (const item of parts.flatMap(({ items }) => items.flatMap(withDescendants)))
      if (item.children.size === 0 && this.tree.nodeOf(item)?.test?.id) run.enqueued(item);
    await this.runAll(run, parts);
  }

  /** What stands for an item in a session: the frameworks of a project, or the theory of a row that cannot run alone. */
  private unitsOf(item: vscode.TestItem): vscode.TestItem[] {
    const { choice, framework, test } = this.tree.nodeOf(item) ?? {};
    if (!choice) return test && item.parent ? this.unitsOf(item.parent) : [];
    const hasFrameworks = choice === 'all' && framework === undefined;
    return hasFrameworks ? childrenOf(item.children).flatMap((child) => this.unitsOf(child)) : [item];
  }

  private partOf(root: vscode.TestItem, items: vscode.TestItem[], noDebug: boolean): Part {
    const project = (root.parent ?? root).id;
    const choices = items.flatMap((item) => this.tree.nodeOf(item)?.choice ?? []);
    const some = choices.filter((choice) => choice !== 'all');
    const names = some.flatMap((choice) => ('names' in choice ? choice.names : []));
    const ids = some.flatMap((choice) => ('ids' in choice ? choice.ids : []));
    const entry = testsEntry(project, some.length < choices.length ? {} : { names, ids });
    // A project's only framework may have changed since it was listed.
    const targetFramework = root.parent && root.id;
    return { project, items, configuration: { ...entry, targetFramework, noDebug } };
  }

  /** One after another, until the user stops one. */
  private async runAll(run: vscode.TestRun, parts: Part[]): Promise<void> {
    try {
      for (let part; !run.token.isCancellationRequested && (part = parts.shift());) {
        const session = await this.start(run, part);
        if (session.wasStopped) break;
        parts.unshift(...this.remainderOf(part, session));
      }
    } finally {
      run.end();
    }
  }

  /** The project's other frameworks, after a session that has taken the newest. */
  private remainderOf({ project, configuration }: Part, { plan }: SessionRun): Part[] {
    if (!plan || configuration.targetFramework) return [];
    return otherFrameworks(plan).map((targetFramework) => ({
      project,
      items: this.itemsChosenBy(configuration.test as TestChoice, this.tree.frameworkItem(project, targetFramework)),
      configuration: { ...configuration, targetFramework, preLaunchTask: undefined, postDebugTask: undefined },
    }));
  }

  private async start(run: vscode.TestRun, part: Part): Promise<SessionRun> {
    const session = this.sessionRun(run, part, true);
    const earlier = this.lastBuild;
    this.lastBuild = earlier.then(() => session.built);
    await earlier;

    const { project, configuration } = part;
    const noDebug = configuration.noDebug === true;
    const entry = {
      ...configuration,
      ...(noDebug && { internalConsoleOptions: 'neverOpen' }),
      suppressMultipleSessionWarning: true,
      __testRun: randomUUID(),
    };
    this.starting.set(entry.__testRun, session);
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(project));
    // With the option `testRun`, the editor would answer a request to stop the session only by cancelling the run.
    const options = { noDebug, ...(noDebug && unobtrusive) };
    if (!run.token.isCancellationRequested)
      await Promise.resolve(vscode.debug.startDebugging(folder, entry, options)).catch(() => undefined);
    if (this.starting.delete(entry.__testRun)) session.onEnd();
    await session.ended;
    return session;
  }

  private sessionRun(run: vscode.TestRun, { project, items }: Part, isOwn: boolean): SessionRun {
    const onList = this.discovery.accept.bind(this.discovery, project);
    return new SessionRun(run, this.tree, { project, items, isOwn, onList });
  }

  /** Tests that F5, a lens or launch.json started show their results too. */
  private followUnasked(debugSession: vscode.DebugSession): Follower | undefined {
    const { configuration } = debugSession;
    const { test, project: place, cwd, pipeTransport, noDebug, targetFramework } = configuration;
    if (!test || pipeTransport || typeof place !== 'string') return undefined;
    const file = attempt(() => findProject(place, typeof cwd === 'string' ? cwd : undefined, 'tests'));
    if (!file) return undefined;

    const project = editorPath(file);
    const projectItem = this.tree.show(project);
    const root = this.tree.frameworkItem(project, String(targetFramework ?? this.tree.testsOf(project).newest));
    const part = { project, configuration, items: this.itemsChosenBy(test as TestChoice, root) };
    const include = this.itemsChosenBy(test as TestChoice, noDebug && !targetFramework ? projectItem : root);
    const profile = this.profileFor(noDebug === true);
    const run = this.tree.controller.createTestRun(
      new vscode.TestRunRequest(include.length > 0 ? include : [projectItem], [], profile, false, true),
    );
    const session = this.sessionRun(run, part, false).follow(debugSession);
    this.lastBuild = Promise.all([this.lastBuild, session.built]).then(() => undefined);
    void session.ended.then(() => {
      // One framework is enough to debug, unless it lacks the test.
      const goesOn = !session.wasStopped && (noDebug === true || session.plan?.chosen?.length === 0);
      return this.runAll(run, goesOn ? this.remainderOf(part, session) : []);
    });
    return session;
  }

  /** As far as the tree tells. What a filter chooses is known only from the results. */
  private itemsChosenBy({ filter, names, ids, at }: TestChoice, root: vscode.TestItem | undefined): vscode.TestItem[] {
    if (!root || filter) return [];
    if (!(names ?? ids ?? at)) return [root];
    const items = withDescendants(root);
    const nearest = at?.names?.find((name) => items.some(({ id }) => id === name));
    // A method that the tree lacks may yet be a test, and then its class does not run.
    const wanted = new Set([...(names ?? []), ...(nearest === at?.names?.[0] ? [nearest] : [])]);
    return items.filter((item) => wanted.has(item.id) || ids?.includes(this.tree.nodeOf(item)?.test?.id ?? ''));
  }
}

/** The item itself, or those of its parts that are left when some are excluded. */
function without(excluded: Set<vscode.TestItem>, item: vscode.TestItem): vscode.TestItem[] {
  if (excluded.has(item)) return [];
  const isWhole = !withDescendants(item).some((part) => excluded.has(part));
  return isWhole ? [item] : childrenOf(item.children).flatMap((child) => without(excluded, child));
}
