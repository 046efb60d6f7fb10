import { obstacles } from '../../errors/hot-reload';
import { memo } from '../../metadata/memo';
import { Metadata } from '../../metadata/metadata';
import { Delta } from '../../target/edits/delta';
import { firstVersion, ModuleEdits } from '../../target/edits/module-edits';
import { userType } from '../../target/generated-names';
import type { Module } from '../../target/module';
import type { ChangesReport } from '../messages/changes';
import { type ActiveCall, activeCalls, asActiveStatement, framesIn } from './active-calls';
import type { BuiltAssembly } from './built-projects';
import type { Compilation, DeltaCompiler } from './delta-compiler';
import { capabilitiesOf, EditableModules, newTextsOf, type ProgramEdit } from './editable-modules';
import { typeWithLateInstantiation } from './late-instantiations';
import type { HotReloadParts } from './parts';
import type { ActiveStatement, Problem, Update } from './protocol';
import { RemapPlan } from './remap-plan';
import { frameLabel, Remapper } from './remapper';
import { UpdateHandlers } from './update-handlers';

export interface Outcome {
  status: ChangesReport['status'];
  problems: Problem[];
  files: string[];
  /** Whether only the calls that are running now stand in the way. */
  mayPassLater?: boolean;
}

const deltaIn = ({ metadata, il, pdb, lineShifts }: Update): Delta =>
  new Delta(Buffer.from(metadata, 'base64'), Buffer.from(il, 'base64'), Buffer.from(pdb, 'base64'), lineShifts);

const isError = ({ severity }: Problem): boolean => severity === 'error';

/** Puts compiled changes into the program: all of them, or none. */
export class ProgramEditor {
  readonly handlers: UpdateHandlers;
  private readonly modules: EditableModules;
  private readonly remapper: Remapper;

  constructor(
    private readonly parts: HotReloadParts,
    assemblies: readonly BuiltAssembly[],
  ) {
    const say = (line: string): void => parts.emit({ kind: 'output', source: 'notice', text: `${line}\n` });
    this.modules = new EditableModules(parts.target, assemblies, say);
    this.remapper = new Remapper(parts);
    this.handlers = new UpdateHandlers(parts);
    for (const handler of [this.modules, this.remapper, this.handlers]) parts.join(handler);
  }

  /** Does the slow part while the engine goes on, and a running program too. */
  rehearse(compiler: DeltaCompiler): Promise<Compilation> {
    const calls = this.parts.control.currentStop ? this.activeCalls() : [];
    return compiler.compileLater(capabilitiesOf(this.parts.target), calls.map(asActiveStatement));
  }

  /** The program must be synchronized. */
  apply(compiler: DeltaCompiler, isCancelled: () => boolean, rehearsal?: Compilation): Outcome {
    const compile = (statements: ActiveStatement[]): Compilation =>
      compiler.compile(capabilitiesOf(this.parts.target), statements, isCancelled);
    this.remapper.finishAll();
    const calls = this.activeCalls();
    const statements = calls.map(asActiveStatement);
    const compilation =
      rehearsal && compiler.isLatest(rehearsal) && holdsFor(rehearsal, statements) ? rehearsal : compile(statements);
    const { status, problems, updates, changes } = compilation;
    const files = [...changes.keys()].map(({ path }) => path);
    if (status === 'failed') return { status, problems, files };
    if (status !== 'ready') {
      const mayPassLater = compilation.activeStatements.length > 0 && compile([]).status === 'ready';
      return { status, problems, files, mayPassLater };
    }
    const refused = (message: string): Outcome => ({
      status: 'restartNeeded',
      problems: [{ severity: 'error', message, path: files[0] }],
      files,
    });
    const refusal = updates.map(({ mvid }) => this.modules.refusalOf(mvid)).find(Boolean);
    if (refusal) return refused(refusal);

    const edit = {
      deltas: new Map(updates.map((update) => [update.mvid, deltaIn(update)])),
      texts: newTextsOf(compilation),
    };
    const plan = this.plan(calls, updates, edit);
    if (plan.problems.some(isError))
      return { status: 'restartNeeded', problems: plan.problems.filter(isError), files, mayPassLater: true };

    compiler.commit();
    for (const [text, saved] of changes) text.running = saved;
    const lateRefusal = this.put(edit, plan);
    if (updates.some(({ types }) => types.length > 0) && !this.parts.control.hasEnded)
      this.handlers.start(updates, compiler);
    this.parts.control.currentStop?.renewFrames();
    if (this.parts.control.currentStop) this.parts.emit({ kind: 'invalidated', areas: ['stacks', 'variables'] });
    if (lateRefusal) return refused(lateRefusal);
    return { status: updates.length > 0 ? 'applied' : 'unchanged', problems: [...problems, ...plan.problems], files };
  }

  private activeCalls(): ActiveCall[] {
    return activeCalls(this.parts, framesIn(this.parts, this.modules.loaded), this.remapper);
  }

  private plan(calls: ActiveCall[], updates: Update[], { deltas, texts }: ProgramEdit): RemapPlan {
    const deltaOf = ({ metadata }: Module): Delta | undefined => deltas.get(metadata.mvid);
    const after = memo((module: Module) => {
      const delta = deltaOf(module);
      return delta
        ? new Metadata((module.edits ?? new ModuleEdits(module.image)).metadataWith(delta))
        : module.metadata;
    });
    const plan = new RemapPlan(texts, deltaOf, after);
    const modules = [...this.modules.loaded];
    for (const module of modules) {
      const delta = deltaOf(module);
      const unsafe = delta && typeWithLateInstantiation(this.parts.target, modules, module, delta, after);
      const point = unsafe?.methods
        .flatMap(({ token }) => delta?.pdb.sequencePoints(token) ?? [])
        .find(({ hidden }) => !hidden);
      if (unsafe)
        plan.problems.push({
          severity: 'error',
          message: obstacles.lateInstantiation(userType(unsafe).name),
          path: point?.document.path,
          span: point,
        });
    }
    for (const [index, call] of calls.entries()) {
      const update = updates.find(({ mvid }) => mvid === call.frame.module.metadata.mvid);
      const moved = update?.activeStatements.find((each) => each.index === index);
      plan.add(call, frameLabel(this.parts, call.frame), moved?.span);
    }
    return plan;
  }

  private put(edit: ProgramEdit, plan: RemapPlan): string | undefined {
    const { parts, modules, remapper } = this;
    for (const [module, ways] of plan.ways) {
      for (const [method, each] of ways)
        remapper.add(module, method, module.edits?.latestVersionOf(method) ?? firstVersion, each);
    }
    remapper.noteLingering(({ module, definition }) => !!plan.ways.get(module)?.has(definition.token));
    const refusal = modules.apply(edit, framesIn(parts, modules.loaded));
    for (const module of modules.loaded) parts.tell((handler) => handler.moduleEdited?.(module));
    remapper.remapStanding(parts.control.standingThreads);
    return refusal;
  }
}

/** One that knew of no active statement holds as long as none of the methods that it replaces has one. */
function holdsFor({ activeStatements, updates }: Compilation, statements: ActiveStatement[]): boolean {
  if (activeStatements.length > 0) return JSON.stringify(activeStatements) === JSON.stringify(statements);
  return updates.every((update) => {
    const delta = deltaIn(update);
    return !statements.some(({ mvid, method }) => mvid === update.mvid && delta.has(method));
  });
}
