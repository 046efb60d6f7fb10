import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { alwaysBuiltNote, buildUnrecordedWarning } from '../../errors/projects';
import { isFastPathOn } from '../../platform/fast-paths';
import type { LaunchConfiguration } from '../configuration/keys';
import type { EnvironmentChanges } from '../environment';
import type { BuildLog, LaunchContext } from '../launch-context';
import { type BuildPlan, planBuild } from './build-plan';
import { isSingleFile, MSBuild, type Properties, propertyNames } from './msbuild';
import { BuildRecord } from './up-to-date/build-record';
import { type Description, hasRecorder, Recorder } from './up-to-date/recorder';
import { Store } from './up-to-date/store';
import { takeTurn } from './up-to-date/turns';

/** All that a launch needs from MSBuild. */
interface Answer {
  plan: BuildPlan;
  properties: Properties;
  /** The same for as long as the build is up to date. */
  buildId?: string;
}

/** An output that never exists, so that the compiler runs whatever the dates of the files are. */
const alwaysCompiling = '-property:NonExistentFile=__NonExistentSubDir__/__NonExistentFile__';

/** Brings one project up to date, and starts MSBuild as seldom as it can. */
export class Builder {
  private readonly msbuild: MSBuild;
  private readonly store: Store | undefined;
  private readonly notes: string[] = [];
  private log: BuildLog | undefined;

  constructor(
    private readonly dotnet: string,
    private readonly file: string,
    private readonly moreProperties: string[],
    private readonly launch: LaunchConfiguration,
    private readonly context: LaunchContext,
  ) {
    this.msbuild = new MSBuild(dotnet, file, context.launchers, (line) => this.log?.add(line));
    // A single file's project exists only inside the SDK's process, where the recorder cannot evaluate it.
    this.store = !isSingleFile(file) && hasRecorder() ? Store.open() : undefined;
  }

  private get trustsRecord(): boolean {
    return !this.launch.alwaysBuild && isFastPathOn('builds');
  }

  /** Builds nothing. */
  async ask(): Promise<Answer> {
    const record = this.store && this.readRecord(this.store);
    if (record?.answer && !record.unknownInput && this.trustsRecord)
      return record.isUpToDate ? record.answer : { ...record.answer, buildId: undefined };
    const plan = await planBuild(this.msbuild, this.file, this.launch);
    return { plan, properties: await this.askProperties(plan) };
  }

  async build(): Promise<Answer> {
    const { store, file, context } = this;
    if (!store) return this.logged((folder) => this.buildUnrecorded(folder));
    const first = this.readRecord(store);
    if (this.maySkip(first)) return this.skip(first, first.answer);
    using turn = await takeTurn(store.folder, [file, ...first.projectFiles], context);
    const record = turn.hasWaited ? this.readRecord(store) : first;
    if (this.maySkip(record)) return this.skip(record, record.answer);
    return await this.logged((folder) => this.buildRecorded(record, folder));
  }

  private readRecord(store: Store): BuildRecord<Answer> {
    const { dotnet, file, launch } = this;
    const name = JSON.stringify([dotnet, file, launch.configuration, launch.targetFramework]);
    return new BuildRecord(store, name, dotnet, [...propertyNames, ...this.moreProperties]);
  }

  private maySkip(record: BuildRecord<Answer>): record is BuildRecord<Answer> & { answer: Answer } {
    return this.trustsRecord && record.isUpToDate;
  }

  private skip(record: BuildRecord<Answer>, answer: Answer): Answer {
    this.context.skipBuild(this.file, record.assemblies);
    return answer;
  }

  /** The folder is for what MSBuild has to tell. */
  private async logged(build: (folder: string) => Promise<Answer>): Promise<Answer> {
    const folder = mkdtempSync(path.join(tmpdir(), 'sharpstep-'));
    const remove = this.context.launchers.whenClosing(() => rmSync(folder, { recursive: true, force: true }));
    const log = (this.log = this.context.startBuild(this.file));
    let answer: Answer | undefined;
    try {
      return (answer = await build(folder));
    } finally {
      log.end(answer !== undefined);
      for (const note of this.notes) this.context.say(note, 'quiet');
      remove();
    }
  }

  private async buildUnrecorded(folder: string): Promise<Answer> {
    const plan = await planBuild(this.msbuild, this.file, this.launch);
    return { plan, properties: await this.run(plan, folder, isSingleFile(this.file) ? [alwaysCompiling] : []) };
  }

  private async buildRecorded(record: BuildRecord<Answer>, folder: string): Promise<Answer> {
    const { unknownInput, known } = record;
    if (unknownInput && record.isUnchanged) this.notes.push(alwaysBuiltNote(unknownInput.project, unknownInput.input));
    const last = this.trustsRecord ? record.answer : undefined;
    const plan = last?.plan ?? (await planBuild(this.msbuild, this.file, this.launch));
    const recorder = last && known.areAll ? undefined : new Recorder(folder, last ? known.descriptions : []);
    const { mayUseServers } = record.prepare();
    const options = [...(recorder ? [recorder.option] : []), ...(mayUseServers ? [] : ['--disable-build-servers'])];
    const properties = await this.run(plan, folder, options, recorder?.variables, recorder ? undefined : last);
    const answer = { plan, properties, buildId: randomUUID() };

    let descriptions: Description[] | undefined;
    const complete = (): boolean => {
      try {
        return record.complete((descriptions ??= recorder?.read() ?? known.descriptions), answer);
      } catch (error) {
        this.notes.push(buildUnrecordedWarning(this.file, (error as Error).message));
        return true;
      }
    };
    while (!complete()) await this.msbuild.build(plan.options);
    return answer;
  }

  /** `last` is an answer that still holds. */
  private async run(
    plan: BuildPlan,
    folder: string,
    more: string[],
    variables?: EnvironmentChanges,
    last?: Answer,
  ): Promise<Properties> {
    const options = [...plan.options, ...more];
    if (last || !plan.computesRunArguments) {
      await this.msbuild.build(options, variables);
      return last?.properties ?? this.askProperties(plan);
    }
    options.push(`-target:${plan.defaultTargets};ComputeRunArguments`);
    return this.msbuild.buildAndAsk(options, this.moreProperties, path.join(folder, 'properties.json'), variables);
  }

  private askProperties({ options, computesRunArguments }: BuildPlan): Promise<Properties> {
    const targets = computesRunArguments ? ['-target:ComputeRunArguments'] : [];
    return this.msbuild.properties([...options, ...targets], this.moreProperties);
  }
}
