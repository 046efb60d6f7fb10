import { createHash } from 'node:crypto';
import { asFailure, attempt } from '../../errors/failure';
import { obstacles } from '../../errors/hot-reload';
import { editedDocument } from '../../metadata/documents';
import type { Token } from '../../metadata/tokens';
import type { Delta } from '../../target/edits/delta';
import { firstVersion, type NewText, type RunningVersion } from '../../target/edits/module-edits';
import type { Frame } from '../../target/frame';
import { instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import type { EventHandler } from '../control/event-handler';
import { linesBetween } from '../modules/sources/editable-texts';
import type { BuiltAssembly } from './built-projects';
import type { Compilation } from './delta-compiler';

/** One edit of the whole program. */
export interface ProgramEdit {
  /** By the id of the module. */
  deltas: ReadonlyMap<string, Delta>;
  texts: ReadonlyMap<string, NewText>;
}

export function newTextsOf({ changes, generated }: Compilation): Map<string, NewText> {
  const documentOf = (path: string, bytes: Buffer) =>
    ({
      token: editedDocument,
      path,
      hashAlgorithm: 'sha256',
      hash: createHash('sha256').update(bytes).digest(),
      language: 'csharp',
    }) as const;
  const texts = new Map<string, NewText>();
  for (const [{ path, running }, saved] of changes) {
    if (saved) texts.set(path, { document: documentOf(path, saved), lines: running && linesBetween(running, saved) });
  }
  for (const { path, bytes = '' } of generated) {
    const text = Buffer.from(bytes, 'base64');
    texts.set(path, { document: { ...documentOf(path, text), generated: text }, lines: undefined });
  }
  return texts;
}

/** What the runtime says that it can apply. */
export function capabilitiesOf({ types }: Target): string[] {
  const { module, definition } = types.core('System.Reflection.Metadata.MetadataUpdater');
  const method = definition.methods.find(({ name }) => name === 'GetCapabilities');
  const text = method && instructionsOf(module, method).find(({ name }) => name === 'ldstr');
  const listed = text ? module.metadata.userString(text.operand as Token).split(' ') : ['Baseline'];
  // CoreCLR can do the first without saying so, and Razor needs it. With the second, an array's data would lie in the delta.
  return ['AddExplicitInterfaceImplementation', ...listed.filter((each) => each !== 'AddFieldRva')];
}

/** The loaded copies of the projects' assemblies. One that loads late is given the edits so far. */
export class EditableModules implements EventHandler {
  readonly loaded = new Set<Module>();
  /** Why an assembly cannot be edited, by the id that it was built with. */
  private readonly refusals = new Map<string, string>();
  private readonly history: ProgramEdit[] = [];

  constructor(
    private readonly target: Target,
    private readonly assemblies: readonly BuiltAssembly[],
    private readonly say: (line: string) => void,
  ) {}

  refusalOf(mvid: string): string | undefined {
    return this.refusals.get(mvid);
  }

  moduleLoading(module: Module): void {
    const built = this.assemblies.find(({ name }) => name === module.name);
    if (!built) return;
    if (module.metadata.mvid !== built.mvid) return void this.refusals.set(built.mvid, obstacles.rebuilt(module.name));
    if (module.isReleaseBuild || !attempt(() => (module.native.allowEdits(), true)))
      return void this.refusals.set(built.mvid, obstacles.notEditable(module.name));
    this.loaded.add(module);
    if (this.history.length === 0) return;
    const refusal = this.history.map((edit) => this.applyTo(module, edit, [])).find(Boolean);
    if (refusal) this.say(refusal);
    this.target.forgetDefinitions([module]);
  }

  moduleUnloading(module: Module): void {
    this.loaded.delete(module);
  }

  /** `frames` are all that the modules have. Gives the reason where the runtime has refused after all. */
  apply(edit: ProgramEdit, frames: Frame[]): string | undefined {
    this.history.push(edit);
    const running = new Map([...this.loaded].map((module) => [module, runningVersions(module, edit, frames)]));
    const refusal = [...running].map(([module, versions]) => this.applyTo(module, edit, versions)).find(Boolean);
    this.target.forgetDefinitions([...this.loaded]);
    return refusal;
  }

  private applyTo(module: Module, { deltas, texts }: ProgramEdit, running: RunningVersion[]): string | undefined {
    const { mvid } = module.metadata;
    try {
      // A delta builds on all before it.
      if (!this.refusals.has(mvid)) module.edit({ delta: deltas.get(mvid), texts }, running);
      return undefined;
    } catch (error) {
      if (this.target.host.isEndToBlame(error)) throw error;
      this.refusals.set(mvid, obstacles.refused(module.name, asFailure(error).message));
      return this.refusals.get(mvid);
    }
  }
}

/** Those that calls will be running after the edit, of the versions that are then no longer the latest. */
function runningVersions(module: Module, { deltas }: ProgramEdit, frames: Frame[]): RunningVersion[] {
  const delta = deltas.get(module.metadata.mvid);
  const replaced = frames.filter(
    (frame) =>
      frame.module === module && (frame.definition.version !== undefined || delta?.has(frame.definition.token)),
  );
  return [...new Map(replaced.map((frame) => [frame.definition, frame])).values()].map((frame) => {
    const { token, version = module.edits?.latestVersionOf(token) ?? firstVersion } = frame.definition;
    using running = frame.native().function();
    return { method: token, version, code: running.il() };
  });
}
