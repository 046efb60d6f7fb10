import path from 'node:path';
import { attempt, Failure, reported } from '../../errors/failure';
import { hotReloadNotes, obstacles } from '../../errors/hot-reload';
import { notStarted, programEnded } from '../../errors/run-control';
import type { ProjectBuild } from '../../launch/projects/build';
import type { ChangeDiagnostic, ChangesReport } from '../messages/changes';
import type { Emit } from '../messages/events';
import type { EditableText } from '../modules/sources/editable-texts';
import { BuiltProjects } from './built-projects';
import { DeltaCompiler } from './delta-compiler';
import type { HotReloadParts } from './parts';
import { type Outcome, ProgramEditor } from './program-editor';
import { ProjectFiles } from './project-files';
import type { Problem } from './protocol';

/** In milliseconds. An editor may empty a file before it writes it, and saves several files one by one. */
const settling = 60;
const mostLinesTold = 10;

const progress = {
  start: { kind: 'progress', id: 'hot-reload', title: hotReloadNotes.progress },
  end: { kind: 'progress', id: 'hot-reload', done: true },
} as const;

interface Live {
  parts: HotReloadParts;
  editor: ProgramEditor;
}

const diagnosticOf = ({ severity, code, message, path: file, span }: Problem): ChangeDiagnostic => {
  const { line, column, endLine, endColumn } = span ?? (file ? { line: 1, column: 1, endLine: 1, endColumn: 1 } : {});
  return { severity, code, message, file, line, column, endLine, endColumn };
};

/** As the compiler writes them, which terminals and editors make links of. */
function linesOf({ status, diagnostics, files }: ChangesReport): string[] {
  if (status === 'unchanged') return [];
  const heading =
    status === 'applied' ? hotReloadNotes.applied(files.map((file) => path.basename(file))) : hotReloadNotes[status];
  const details = diagnostics.slice(0, mostLinesTold).map(({ file, line, column, severity, code, message }) => {
    return `${file ? `${file}(${line},${column}): ` : ''}${[severity, code].filter(Boolean).join(' ')}: ${message}`;
  });
  return [heading, ...details];
}

/** Decides when the saved edits of a launched project go into the program, and tells what came of them. */
export class HotReload {
  private readonly projects: BuiltProjects;
  private readonly files: ProjectFiles;
  private live: Live | undefined;
  private compiler: DeltaCompiler | undefined;
  /** The files that the user has looked at. An edit to one is seen even where the system reports none. */
  private readonly inView = new Set<EditableText>();
  /** The revision of the files for which another try would give the same. */
  private settled = 0;
  private lastTold = '';
  private timer: NodeJS.Timeout | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly build: ProjectBuild,
    private readonly emit: Emit,
  ) {
    this.projects = new BuiltProjects(build);
    this.files = new ProjectFiles(this.projects, () => this.noteChange());
  }

  /** To be called before the program's first module loads. */
  start(parts: HotReloadParts): void {
    parts.sources.editable = this.files.texts;
    this.live = { parts, editor: new ProgramEditor(parts, this.projects.assemblies) };
  }

  /** As it is on disk now. */
  textOf(file: string): EditableText | undefined {
    const text = this.files.texts.find(file);
    if (!text) return undefined;
    this.inView.add(text);
    this.files.look(text);
    return text;
  }

  /** Starts the compiler, as an edit is likely. */
  prepare(): void {
    // The edit will say what is wrong, if anything is.
    attempt(() => this.startCompiler());
  }

  /** The engine answers nothing else meanwhile, so a request that follows finds the program running. */
  beforeResume(isCancelled: () => boolean): void {
    const { mode } = this.build;
    if (mode === 'manual' || !this.live?.parts.control.currentStop) return;
    for (const text of this.inView) this.files.look(text);
    if (this.settled === this.files.revision) return;
    const { editor } = this.live;
    const apply = (): Outcome => editor.apply(this.startCompiler(), isCancelled);
    this.emit(progress.start);
    try {
      this.conclude(this.files.revision, false, apply, isCancelled);
    } finally {
      this.emit(progress.end);
    }
  }

  /** One at a time. */
  applyChanges(isAsked: boolean, isCancelled: () => boolean): Promise<ChangesReport> {
    const report = this.queue.then(() => this.applyInTurn(isAsked, isCancelled));
    this.queue = report.catch(() => undefined);
    return report;
  }

  private async applyInTurn(isAsked: boolean, isCancelled: () => boolean): Promise<ChangesReport> {
    const { editor } = this.requireLive();
    if (isAsked) this.files.scan();
    const { revision } = this.files;
    const hasWork = this.unapplied.length > 0;
    if (hasWork) this.emit(progress.start);
    try {
      const rehearsing = hasWork ? (async () => editor.rehearse(this.startCompiler()))() : undefined;
      // What is wrong with the compiler shows again below.
      const rehearsal = await rehearsing?.catch(() => undefined);
      const { control } = this.requireLive().parts;
      const apply = (): Outcome =>
        control.whileSynchronized(() => editor.apply(this.startCompiler(), isCancelled, rehearsal));
      const report = this.conclude(revision, isAsked, apply, isCancelled);
      if (this.compiler) await editor.handlers.finish(this.compiler);
      return report;
    } finally {
      if (hasWork) this.emit(progress.end);
    }
  }

  private requireLive(): Live {
    if (!this.live || this.live.parts.control.kind === 'starting') throw notStarted();
    if (this.live.parts.control.hasEnded) throw programEnded();
    return this.live;
  }

  private get unapplied(): EditableText[] {
    return [...this.files.texts].filter((text) => text.isUnapplied);
  }

  private conclude(
    revision: number,
    isAsked: boolean,
    apply: () => Outcome,
    isCancelled: () => boolean,
  ): ChangesReport {
    const { status, problems, files, mayPassLater } = this.outcomeOf(apply, isCancelled);
    if (!mayPassLater) this.settled = revision;
    const report = { status, diagnostics: problems.map(diagnosticOf), files };
    const text = JSON.stringify(report);
    const isNews = status === 'applied' || isAsked || text !== this.lastTold;
    this.lastTold = text;
    if (!isNews) return report;
    for (const line of linesOf(report)) this.emit({ kind: 'output', source: 'notice', text: `${line}\n` });
    this.emit({ kind: 'changes', report });
    return report;
  }

  private outcomeOf(apply: () => Outcome, isCancelled: () => boolean): Outcome {
    const files = this.unapplied.map((text) => text.path);
    try {
      return files.length > 0 ? apply() : { status: 'unchanged', problems: [], files };
    } catch (error) {
      if (!(error instanceof Failure) || error.blame !== 'environment' || isCancelled()) throw error;
      const problem = { severity: 'error', message: obstacles.unavailable(error.message), path: files[0] } as const;
      return { status: 'restartNeeded', problems: [problem], files };
    }
  }

  private noteChange(): void {
    this.prepare();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.onSettled(), settling);
  }

  private onSettled(): void {
    const parts = this.live?.parts;
    if (!parts || parts.control.kind === 'starting') return this.noteChange();
    if (parts.control.hasEnded) return;
    attempt(() => parts.tell((handler) => handler.filesSaved?.()));
    if (this.build.mode === 'onSave' && this.settled !== this.files.revision)
      this.applyChanges(false, () => false).catch(reported);
  }

  private startCompiler(): DeltaCompiler {
    return (this.compiler ??= new DeltaCompiler(this.build, this.projects, this.files.texts));
  }
}
