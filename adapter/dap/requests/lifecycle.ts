import type { DebugProtocol } from '@vscode/debugprotocol';
import { setTimeout as delay } from 'node:timers/promises';
import { alreadyStarted, launchCancelled, noInput } from '../../errors/launch';
import { attach } from '../../launch/attach/attach';
import { attachableProcesses } from '../../launch/attach/process-list';
import { readAttachConfiguration, readLaunchConfiguration } from '../../launch/configuration/read';
import { Deferred } from '../../launch/deferred';
import { examineInstallation } from '../../launch/installation';
import { launch } from '../../launch/launch';
import { Launchers } from '../../launch/launcher/launchers';
import { requireSupportedPlatform } from '../../platform';
import { type Children, childrenOf } from '../children/children';
import { readChildConfiguration } from '../children/configuration';
import { ParentLink } from '../children/parent-link';
import type { Connection, Feature, RequestContext } from '../feature';
import { DumpLifetime } from '../program/dump-lifetime';
import { launchContext, say } from '../program/launch-context';
import { ProgramLifetime } from '../program/lifetime';
import { logTraffic } from '../traffic-log';
import { buildKeeper } from './hot-reload';

/**
 * Most clients follow `terminate` with `disconnect` and expect an answer. For the others, the adapter exits after this
 * long.
 */
const disconnectGraceMs = 1000;
/** After this long the request is answered, while ending the program continues. */
const answerLimitMs = 2500;

type Lifetime = ProgramLifetime | DumpLifetime;

/** Starting the program and ending it. */
export function lifecycle(connection: Connection): Feature {
  const life = new Lifecycle(connection);
  connection.onClose(() => life.end());
  const inTime = (ending: Promise<void>): Promise<void> => Promise.race([ending, delay(answerLimitMs)]);
  return {
    capabilities: {
      supportsConfigurationDoneRequest: true,
      supportsTerminateRequest: true,
      supportTerminateDebuggee: true,
    },
    requests: {
      launch: (args: unknown, request) => life.launch(args, request),
      attach: (args: unknown, request) => life.attach(args, request),
      'sharpstep/processes': ({ folders, nearbyShared }: { folders?: string[]; nearbyShared?: boolean }) => ({
        processes: attachableProcesses(folders, nearbyShared),
      }),
      'sharpstep/installation': () => examineInstallation(),
      'sharpstep/assumptions': ({ folder }: { folder?: string }) => connection.engine.call('assumptions', { folder }),
      'sharpstep/input': (args: { text?: string; end?: boolean }) => life.input(args.text, !!args.end),
      configurationDone: (_args, request) => request.afterResponse(life.configured.resolve),
      async terminate(_args, request) {
        const ending = life.terminate();
        const closeSoon = (): void => void setTimeout(() => connection.close(), disconnectGraceMs);
        request.afterResponse(() => void ending.then(closeSoon, closeSoon));
        await inTime(ending);
      },
      async disconnect(args: DebugProtocol.DisconnectArguments | null | undefined, request) {
        request.afterResponse(() => connection.close());
        await inTime(life.end(args?.terminateDebuggee));
      },
    },
  };
}

class Lifecycle {
  readonly configured = new Deferred();
  /** Present from the moment that a start is asked for. */
  private launchers: Launchers | undefined;
  private lifetime: Lifetime | undefined;
  private children: Children | undefined;
  private terminating: Promise<void> | undefined;
  private ending: Promise<void> | undefined;

  constructor(private readonly connection: Connection) {}

  launch(args: unknown, request: RequestContext): Promise<void> {
    return this.start(request, async (launchers) => {
      const configuration = readLaunchConfiguration(args, (warning) => say(this.connection, warning));
      logTraffic(this.connection, configuration.logging);
      const context = launchContext(this.connection, configuration, launchers);
      const children = (this.children = childrenOf(this.connection, args, configuration, true));
      launchers.whenClosing(() => children?.close());
      const toDebug = await launch(configuration, {
        ...context,
        childVariables: children?.variablesFor,
        keepBuild: buildKeeper(this.connection, configuration),
      });
      // The entry point of a test host is the runner's, not the user's.
      const stopAtEntry = configuration.stopAtEntry && !configuration.test;
      return new ProgramLifetime(this.connection, toDebug, { ...configuration, stopAtEntry }, 'launch', children);
    });
  }

  attach(args: unknown, request: RequestContext): Promise<void> {
    return this.start(request, async (launchers) => {
      const configuration = readAttachConfiguration(args, (warning) => say(this.connection, warning));
      logTraffic(this.connection, configuration.logging);
      const { dumpPath } = configuration;
      if (dumpPath !== undefined) return new DumpLifetime(this.connection, dumpPath, configuration, launchers);
      const child = readChildConfiguration(args);
      const parent = child && new ParentLink(this.connection, child.pid, child.parent);
      const children = (this.children = child ? undefined : childrenOf(this.connection, args, configuration, false));
      launchers.whenClosing(() => (parent ?? children)?.close());
      const found = await attach(configuration, launchers);
      return new ProgramLifetime(this.connection, parent?.held(found) ?? found, configuration, 'attach', children);
    });
  }

  input(text: string | undefined, isLast: boolean): void {
    const write = this.lifetime?.toDebug?.write;
    if (!write) throw noInput();
    if (text) write(text);
    if (isLast) write('');
  }

  /** Gives a running program the chance to shut down, which `end` cuts short. */
  terminate(): Promise<void> {
    if (!this.lifetime || this.isEnding) return this.end(true);
    // The session ends with the program now, whatever children that leaves.
    this.children?.close();
    return (this.terminating ??= this.lifetime.askToEnd().then(() => this.end(true)));
  }

  /** Unless told otherwise, ends a program that was launched and leaves one that was attached to. */
  end(kill = this.lifetime?.startMethod !== 'attach'): Promise<void> {
    return (this.ending ??= this.endAll(kill || this.terminating !== undefined));
  }

  private get isEnding(): boolean {
    return this.ending !== undefined;
  }

  private async start(request: RequestContext, begin: (launchers: Launchers) => Promise<Lifetime>): Promise<void> {
    requireSupportedPlatform();
    if (this.launchers || this.ending !== undefined) throw alreadyStarted();
    const launchers = (this.launchers = new Launchers());
    request.onCancel(() => void launchers.killAll());
    try {
      const lifetime = await begin(launchers);
      if (launchers.signal.aborted || this.isEnding) throw launchCancelled();
      // An attach connects to the runtime before it completes, even if it then fails, so a detach must always follow.
      if (lifetime.startMethod === 'attach') this.lifetime = lifetime;
      await lifetime.connect();
      this.lifetime = lifetime;
      request.afterResponse(() => void lifetime.follow(this.configured.promise));
    } catch (error) {
      const failure = launchers.signal.aborted ? launchCancelled() : error;
      await launchers.killAll();
      this.launchers = undefined;
      throw failure;
    }
  }

  private async endAll(kill: boolean): Promise<void> {
    const { lifetime } = this;
    try {
      await (kill ? lifetime?.kill() : lifetime?.detach());
    } finally {
      await this.launchers?.killAll();
      if (!lifetime) this.connection.send('terminated');
    }
  }
}
