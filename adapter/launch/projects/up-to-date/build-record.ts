/** What the last build of one project, configuration and framework has read and left, and what follows for the next. */
import { randomUUID } from 'node:crypto';
import { type BuiltAssembly, nameOf } from '../build-messages';
import { outdatedOutputs, outdatedWithoutRecord, removeOutputs } from './outdated';
import { type Build, type Changes, changesSince, type ProjectState, stateAfter } from './project-state';
import type { Description } from './recorder';
import { folded, type Stamp, stampOf } from './stamps';
import { seal, type Store, unseal } from './store';
import { listedOutputs } from './tool-inputs';
import { digestOfVariables } from './variables';

interface Saved {
  projects: ProjectState[];
  salt: string;
  /** The properties in the answer, in upper case. */
  asked: string;
  /** It can hold a secret from the environment, so it opens only with the variables that the build has read. */
  answer: string;
}

/** Launches share libraries, so each output folder also has a record of its last build, whichever launch made that. */
const sharedName = ({ file, assembly }: Description): string => folded(JSON.stringify([file, assembly]));

const keyOf = ({ projects, salt, asked }: Omit<Saved, 'answer'>): Buffer =>
  digestOfVariables(salt, [asked, ...new Set(projects.map(({ description }) => description.variables))].join(' '));

export class BuildRecord<Answer extends object> {
  private readonly projects: { state: ProjectState; changes: Changes }[];
  /** What MSBuild said last time, if it would evaluate the projects alike now. */
  readonly answer: Answer | undefined;
  private readonly stampsBefore = new Map<string, Stamp>();
  /** The shared records that have been heeded. */
  private readonly examined = new Set<string>();
  private isSound = true;
  private startMs = 0;

  constructor(
    private readonly store: Store,
    private readonly name: string,
    private readonly dotnet: string,
    private readonly asked: string[],
  ) {
    const saved = store.read(name) as Saved | undefined;
    this.projects = saved?.projects.map((state) => ({ state, changes: changesSince(state, dotnet) })) ?? [];
    const holds = saved?.asked === this.askedNames && !this.projects.some(({ changes }) => changes.ofEvaluation);
    this.answer = holds ? (unseal(saved.answer, keyOf(saved)) as Answer | undefined) : undefined;
  }

  private get askedNames(): string {
    return this.asked.join(' ').toUpperCase();
  }

  private get descriptions(): Description[] {
    return this.projects.map(({ state }) => state.description);
  }

  get isUpToDate(): boolean {
    return this.answer !== undefined && this.isUnchanged && this.unknownInput === undefined;
  }

  get isUnchanged(): boolean {
    return !this.projects.some(({ changes }) => changes.any);
  }

  get unknownInput(): { project: string; input: string } | undefined {
    const state = this.projects.find((project) => project.state.unknownInput)?.state;
    return state && { project: state.description.file, input: String(state.unknownInput) };
  }

  get projectFiles(): string[] {
    return this.descriptions.map(({ file }) => file);
  }

  get assemblies(): BuiltAssembly[] {
    return this.projects.flatMap(({ state: { description, outputs } }) => {
      const { file, isBuilt, assembly: path } = description;
      const stamp = outputs[path];
      return isBuilt && Array.isArray(stamp) ? { projectName: nameOf(file), path, modifiedMs: stamp[1] } : [];
    });
  }

  /** The descriptions that still hold, and whether those are all that a build will need. */
  get known(): { descriptions: Description[]; areAll: boolean } {
    const holding = this.answer ? this.projects.filter(({ changes }) => !changes.ofFolders) : [];
    const descriptions = holding.map(({ state }) => state.description);
    // A custom step can choose other projects each time.
    const areAll = holding.length > 0 && holding.length === this.projects.length && !this.unknownInput;
    return { descriptions, areAll };
  }

  /** Removes the outputs that MSBuild would wrongly keep. Tells whether the compiler's server can be trusted. */
  prepare(): { mayUseServers: boolean } {
    this.startMs = Date.now();
    for (const { changes } of this.projects)
      for (const [input, stamp] of changes.stamps) this.stampsBefore.set(input, stamp);
    const built = this.projects.filter(({ state }) => state.description.isBuilt);
    const last = built.map((project) => this.sharedRecordOf(project.state.description) ?? project);
    for (const { state } of built) this.examined.add(sharedName(state.description));
    const all = this.projects.map(({ state }) => state);
    const outdated = last.flatMap(({ state, changes }) => outdatedOutputs(state, changes, all));
    this.isSound = removeOutputs(outdated, all);
    return { mayUseServers: !last.some(({ changes }) => changes.ofAssemblies) };
  }

  /**
   * Records a build that has succeeded. A project can be known only now: if the build may have kept an outdated output of
   * such a one, that is removed, and the result is false. The build must then be repeated.
   */
  complete(descriptions: Description[], answer: Answer): boolean {
    const { dotnet, startMs, stampsBefore, store } = this;
    const outputs = new Set(descriptions.flatMap(listedOutputs).map(folded));
    const assemblies = descriptions.flatMap(({ assembly, references }) => [assembly, ...references]).filter(Boolean);
    const build: Build = { dotnet, startMs, stampsBefore, outputs, assemblies };
    const reused = new Set(this.descriptions);
    const projects = descriptions.map((description) => stateAfter(build, description, !reused.has(description)));

    const unexamined = projects.filter(
      ({ description }) => description.isBuilt && !this.examined.has(sharedName(description)),
    );
    const outdated = unexamined.flatMap((state) => this.keptOutdated(state, projects));
    for (const { description } of unexamined) this.examined.add(sharedName(description));
    if (outdated.length > 0) {
      this.isSound = removeOutputs(outdated, projects) && this.isSound;
      return false;
    }
    // The older record stays, and has the next launch try again.
    if (!this.isSound) return true;

    for (const state of projects) if (state.description.isBuilt) store.write(sharedName(state.description), state);
    const saved = { projects, salt: randomUUID(), asked: this.askedNames };
    store.write(this.name, { ...saved, answer: seal(answer, keyOf(saved)) } satisfies Saved);
    if (this.projects.length === 0) store.removeOld();
    return true;
  }

  private keptOutdated(state: ProjectState, all: ProjectState[]): string[] {
    const shared = this.sharedRecordOf(state.description);
    if (!shared) return outdatedWithoutRecord(state, this.startMs, all);
    const isKept = (output: string): boolean => {
      const stamp = stampOf(output);
      return Array.isArray(stamp) && stamp[2] < this.startMs;
    };
    const alteredOutputs = shared.changes.alteredOutputs.filter(isKept);
    return outdatedOutputs(shared.state, { ...shared.changes, alteredOutputs }, all).filter(isKept);
  }

  private sharedRecordOf(description: Description): { state: ProjectState; changes: Changes } | undefined {
    const state = this.store.read(sharedName(description)) as ProjectState | undefined;
    if (!state) return undefined;
    const own = this.projects.find((project) => project.state.salt === state.salt);
    return own ?? { state, changes: changesSince(state, this.dotnet) };
  }
}
