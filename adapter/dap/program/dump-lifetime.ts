import path from 'node:path';
import { dumpAndProcess } from '../../errors/dumps';
import type { AttachConfiguration } from '../../launch/configuration/keys';
import type { Launchers } from '../../launch/launcher/launchers';
import type { Connection } from '../feature';
import { engineSettings } from './engine-settings';

/** An open dump, and the events that the client gets for it. No process stands behind it, so none is ever ended. */
export class DumpLifetime {
  readonly startMethod = 'attach';
  readonly toDebug = undefined;
  private isOver = false;

  constructor(
    private readonly connection: Connection,
    private readonly dumpPath: string,
    private readonly configuration: AttachConfiguration,
    private readonly launchers: Launchers,
  ) {
    if (configuration.processId !== undefined || configuration.processName !== undefined) throw dumpAndProcess();
  }

  async connect(): Promise<void> {
    const { connection } = this;
    const settings = engineSettings(this.configuration, this.startMethod);
    connection.engine.watchdog.watchDump();
    const opening = connection.engine.call('openDump', { path: path.resolve(this.dumpPath), settings });
    const { name, notes } = await this.launchers.unlessClosing(opening);
    // Without the id of the process, which may by now be another's.
    connection.send('process', { name, isLocalProcess: false, startMethod: this.startMethod });
    for (const note of notes) connection.send('output', { category: 'important', output: `${note}\n` });
  }

  async follow(configured: Promise<void>): Promise<void> {
    await configured;
    if (!this.isOver) await this.connection.engine.call('announceDump').catch(console.error);
  }

  askToEnd(): Promise<void> {
    return Promise.resolve();
  }

  kill(): Promise<void> {
    return this.detach();
  }

  detach(): Promise<void> {
    if (!this.isOver) this.connection.send('terminated');
    this.isOver = true;
    return Promise.resolve();
  }
}
