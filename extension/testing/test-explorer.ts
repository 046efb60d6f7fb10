import * as vscode from 'vscode';
import type { BuildReport } from '../../adapter/client/protocol';
import { isObject } from '../../adapter/launch/configuration/shapes';
import type { AdapterCommands } from '../adapter-commands';
import type { LanguageServer } from '../language-server';
import { debugType } from '../names';
import type { Sessions } from '../session/sessions';
import { findFiles, projectFiles, projectName } from '../workspace';
import { RunnerDiscovery } from './runner-discovery';
import { SourceWatcher } from './source-watcher';
import { TestRuns } from './test-runs';
import { runnable, TestTree } from './test-tree';

/** An imported file can make a project one of tests. Only a build tells, so one is tried for those with such a name. */
const nameOfTests = /(tests?|specs?)$/i;

/** The Testing view. */
export class TestExplorer implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController('sharpstep', 'Sharpstep');
  private readonly tree = new TestTree(this.controller);
  private readonly discovery: RunnerDiscovery;
  private readonly sources: SourceWatcher;
  private readonly parts: vscode.Disposable;
  /** Nothing is built unasked until the user has looked at the view. */
  private hasBeenOpened = false;

  constructor(
    server: LanguageServer,
    commands: AdapterCommands,
    sessions: Sessions,
    onBuild: (report: BuildReport) => void,
  ) {
    const { controller, tree } = this;
    const discovery = (this.discovery = new RunnerDiscovery(tree, commands, sessions, onBuild));
    this.sources = new SourceWatcher(tree, server, (project) => {
      if (this.hasBeenOpened && discovery.isAutomatic) void discovery.list([project]);
    });
    controller.resolveHandler = async () => {
      await this.sources.readAll();
      // The editor holds back some commands until this returns, and a build takes long.
      if (!this.hasBeenOpened && discovery.isAutomatic) void this.listAll();
      this.hasBeenOpened = true;
    };
    controller.refreshHandler = async (token) => {
      token.onCancellationRequested(() => discovery.cancel());
      await this.sources.readAll();
      if (!token.isCancellationRequested) await this.listAll();
    };

    const profileOf = (label: string, kind: vscode.TestRunProfileKind, noDebug: boolean): vscode.TestRunProfile => {
      const run = async (request: vscode.TestRunRequest): Promise<void> => {
        if (!request.include) await this.sources.readAll();
        await runs.run(request, noDebug);
      };
      return controller.createRunProfile(label, kind, run, true, runnable);
    };
    const run = profileOf('Run', vscode.TestRunProfileKind.Run, true);
    const debug = profileOf('Debug', vscode.TestRunProfileKind.Debug, false);
    const runs = new TestRuns(tree, discovery, sessions, (noDebug) => (noDebug ? run : debug));
    const listing = vscode.debug.registerDebugConfigurationProvider(debugType, {
      resolveDebugConfigurationWithSubstitutedVariables: (_, configuration) => withListing(configuration),
    });
    this.parts = vscode.Disposable.from(listing, runs, this.sources, discovery, controller);
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async listAll(): Promise<void> {
    const named = (await findFiles(projectFiles)).map(({ fsPath }) => fsPath);
    const candidates = new Set([...this.tree.shown, ...named.filter((file) => nameOfTests.test(projectName(file)))]);
    await this.discovery.list([...candidates]);
  }
}

/** A run of all tests lists them only if it is asked to. */
function withListing(configuration: vscode.DebugConfiguration): vscode.DebugConfiguration {
  const { test, pipeTransport } = configuration;
  if (!isObject(test) || pipeTransport || (test.filter ?? test.names ?? test.ids ?? test.at)) return configuration;
  return { ...configuration, test: { list: true, ...test } };
}
