import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import type { BuildReport, TestList } from '../../adapter/client/protocol';
import { listNotBuilt } from '../../adapter/errors/extension';
import { asFailure } from '../../adapter/errors/failure';
import { isFile, statOf } from '../../adapter/launch/files';
import { withAdapter, type AdapterCommands } from '../adapter-commands';
import { settings } from '../names';
import type { Sessions } from '../session/sessions';
import { watchOtherBuilds } from './other-builds';
import { Pauses } from './pauses';
import { editorPath, type TestTree } from './test-tree';

/** A build writes the other files of its output after the assembly. */
const buildPauseMs = 2000;
const pollMs = 1000;

/** Those of `sharpstep.defaults` that bear on which tests there are. */
const listingKeys = ['configuration', 'env', 'launchSettingsProfile'];

interface Job {
  project: string;
  /** Without one, the newest, and then the others. */
  framework?: string;
  build: boolean;
}

/**
 * Has each project's runner list its tests, one at a time. It gives way to any other build, and goes on afterwards. The
 * extension runs only in a trusted workspace, which is what allows it to build and run code here.
 */
export class RunnerDiscovery implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private readonly pauses = new Pauses(buildPauseMs);
  /** By path, each with the time of the build that was listed. */
  private readonly assemblies = new Map<string, { project: string; framework: string; listedMs?: number }>();
  private readonly watches: vscode.Disposable[] = [];
  private jobs: Job[] = [];
  private current: { job: Job; interruption: AbortController } | undefined;
  private mustWait = false;
  private readonly whenIdle: (() => void)[] = [];

  constructor(
    private readonly tree: TestTree,
    private readonly commands: AdapterCommands,
    sessions: Sessions,
    private readonly onBuild: (report: BuildReport) => void,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.pauses,
      watchOtherBuilds(sessions, (isBusy) => {
        this.mustWait = isBusy;
        if (isBusy) this.current?.interruption.abort();
        else void this.work();
      }),
    );
  }

  get isAutomatic(): boolean {
    return settings().get('testDiscovery') === true;
  }

  /** Builds them first. Resolves when nothing is left to list. */
  list(projects: string[]): Promise<void> {
    const done = new Promise<void>((resolve) => this.whenIdle.push(resolve));
    this.add(projects.map((project) => ({ project, build: true })));
    return done;
  }

  cancel(): void {
    const dropped = this.jobs.splice(0);
    this.current?.interruption.abort();
    this.current = undefined;
    for (const { project } of dropped) this.showBusy(project);
    void this.work();
  }

  /** Takes what a listing or a session has found, by a build that began at that time. */
  accept(project: string, list: TestList, asOfMs: number): void {
    const { targetFramework: framework, path, modifiedMs } = list;
    const isListed = Boolean(list.tests ?? list.problem);
    const listedMs = isListed ? modifiedMs : this.assemblies.get(editorPath(path))?.listedMs;
    if (!this.assemblies.has(editorPath(path))) this.watch(editorPath(path));
    this.assemblies.set(editorPath(path), { project, framework, listedMs });
    this.tree.testsOf(project).setList(list, asOfMs);
    if (list.isTestProject === false) this.tree.hide(project);
    else this.tree.show(project);
    if (!isListed) this.listAgainSoon(editorPath(path));
  }

  dispose(): void {
    vscode.Disposable.from(this.subscriptions, ...this.watches).dispose();
    this.cancel();
  }

  /** By polling, as the editor's watcher can miss a folder that is made together with its parents, as a build's is. */
  private watch(assembly: string): void {
    const changed = (): void => this.listAgainSoon(assembly);
    watchFile(assembly, { interval: pollMs, persistent: false }, changed);
    this.watches.push(new vscode.Disposable(() => unwatchFile(assembly, changed)));
  }

  private listAgainSoon(assembly: string): void {
    if (!this.isAutomatic) return;
    this.pauses.after(assembly, () => {
      const [known, stats] = [this.assemblies.get(assembly), statOf(assembly)];
      if (known && stats && stats.mtimeMs !== known.listedMs)
        this.add([{ project: known.project, framework: known.framework, build: false }]);
    });
  }

  private add(jobs: Job[], isUrgent = false): void {
    const isQueued = (job: Job): boolean =>
      this.jobs.some(
        (other) =>
          other !== this.current?.job &&
          other.project === job.project &&
          other.framework === job.framework &&
          other.build === job.build,
      );
    const fresh = jobs.filter((job) => !isQueued(job));
    this.jobs = isUrgent ? [...fresh, ...this.jobs] : [...this.jobs, ...fresh];
    for (const { project } of fresh) this.showBusy(project);
    void this.work();
  }

  /** A job stays in the queue until it is done, so one that is interrupted starts again. */
  private async work(): Promise<void> {
    const [job] = this.jobs;
    if (!job) this.whenIdle.splice(0).forEach((resolve) => resolve());
    if (!job || this.current || this.mustWait) return;
    const current = (this.current = { job, interruption: new AbortController() });
    const next = isFile(job.project) ? await this.perform(job, current.interruption.signal) : [];
    if (this.current === current) this.current = undefined;
    if (!current.interruption.signal.aborted) this.jobs = this.jobs.filter((other) => other !== job);
    this.add(next, true);
    this.showBusy(job.project);
  }

  /** Gives the jobs for the project's other frameworks. */
  private async perform({ project, framework, build }: Job, signal: AbortSignal): Promise<Job[]> {
    const defaults = Object.entries(settings(vscode.Uri.file(project)).get<object>('defaults', {}));
    const keys = Object.fromEntries(defaults.filter(([name]) => listingKeys.includes(name)));
    const startedMs = Date.now();
    let report: BuildReport | undefined;
    try {
      const list = await withAdapter(this.commands.bundled('dap'), (client) => {
        client.onEvent(
          ({ event, body }) => event === 'sharpstep/build' && !signal.aborted && this.onBuild((report = body)),
        );
        return client.request('sharpstep/tests', { ...keys, project, targetFramework: framework, build }, signal);
      });
      if (signal.aborted || !isFile(project)) return [];
      this.accept(project, list, build ? startedMs : list.modifiedMs);
      const others = framework || list.isTestProject === false ? [] : otherFrameworks(list);
      return others.map((other) => ({ project, framework: other, build }));
    } catch (error) {
      if (signal.aborted || !this.tree.itemOf(project)) return [];
      // The view has room for a few words.
      const hasErrors = report?.messages.some(({ severity }) => severity === 'error');
      this.tree.testsOf(project).setProblem(framework, hasErrors ? listNotBuilt : asFailure(error).message);
      this.tree.show(project);
      return [];
    }
  }

  private showBusy(project: string): void {
    const item = this.tree.itemOf(project);
    if (item) item.busy = this.jobs.some((job) => job.project === project);
  }
}

export function otherFrameworks({ targetFramework, targetFrameworks }: TestList): string[] {
  return targetFrameworks.flatMap(({ name, isRunnable }) => (isRunnable && name !== targetFramework ? name : []));
}
