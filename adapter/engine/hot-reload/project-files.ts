import { type FSWatcher, readdirSync, watch } from 'node:fs';
import path from 'node:path';
import { isFile, isFolder, statOf } from '../../launch/files';
import { readSourceFile } from '../../symbols/source-checksum';
import { type EditableText, EditableTexts, sameText } from '../modules/sources/editable-texts';
import type { BuiltProjects } from './built-projects';

const inputExtensions = ['.cs', '.cshtml', '.razor', '.fs', '.vb', '.csproj', '.props', '.targets'];
const skippedFolder = /^(\..*|bin|obj|node_modules|wwwroot)$/i;

/** A file that was written this few milliseconds ago can be written again without a change of its time. */
const timeResolution = 2000;

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/**
 * Keeps the projects' files as they were built, and follows them on disk. The system reports each change, so nothing is
 * looked at while there is none.
 */
export class ProjectFiles {
  readonly texts = new EditableTexts();
  /** Counts the changes to any of them. */
  revision = 0;
  private readonly extensions: ReadonlySet<string>;
  private readonly roots: string[];
  private readonly stamps = new Map<EditableText, string>();
  private readonly watchers = new Map<string, FSWatcher | undefined>();
  /** The folders in which a new file can join a project. */
  private walked = new Set<string>();

  constructor(
    projects: BuiltProjects,
    private readonly onChange: () => void,
  ) {
    this.extensions = new Set([...inputExtensions, ...projects.additionalExtensions]);
    this.roots = projects.folders;
    const isGenerated = (file: string): boolean => file.split(path.sep).includes('obj');
    const compiled = projects.assemblies
      .flatMap(({ sources }) => sources)
      .filter((file) => path.isAbsolute(file) && !isGenerated(file));
    for (const file of new Set([...this.walk(), ...compiled.filter(isFile)])) {
      const stamp = stampOf(file);
      this.stamps.set(this.texts.add(file, readSourceFile(file)), stamp);
      this.watch(path.dirname(file));
    }
  }

  /** Looks at every file. A network's file system, or a folder beyond the system's limit, reports nothing. */
  scan(): void {
    for (const file of this.walk()) if (!this.texts.get(file)) this.texts.add(file, undefined);
    for (const text of this.texts) this.look(text);
  }

  look(text: EditableText): void {
    const stamp = stampOf(text.path);
    if (stamp !== '' && stamp === this.stamps.get(text)) return;
    this.stamps.set(text, stamp);
    const saved = readSourceFile(text.path);
    if (sameText(saved, text.saved)) return;
    text.saved = saved;
    text.revision++;
    this.revision++;
    this.onChange();
  }

  private walk(): string[] {
    const walked = (this.walked = new Set());
    const filesUnder = (folder: string): string[] => {
      if (walked.has(folder)) return [];
      walked.add(folder);
      this.watch(folder);
      return entriesOf(folder).flatMap((entry) => {
        const file = path.join(folder, entry.name);
        if (entry.isDirectory()) return skippedFolder.test(entry.name) ? [] : filesUnder(file);
        return this.isInput(file) ? [file] : [];
      });
    };
    return this.roots.flatMap(filesUnder);
  }

  /** Emacs marks a file that it edits with a link of such a name. */
  private isInput(file: string): boolean {
    return this.extensions.has(path.extname(file).toLowerCase()) && !path.basename(file).startsWith('.#');
  }

  private watch(folder: string): void {
    if (this.watchers.has(folder)) return;
    this.watchers.set(folder, undefined);
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => this.notice(folder, name));
      this.watchers.set(
        folder,
        watcher.on('error', () => this.unwatch(folder)),
      );
    } catch {
      // `scan` still finds its changes.
    }
  }

  private unwatch(folder: string): void {
    for (const [each, watcher] of this.watchers) {
      if (each !== folder && !each.startsWith(folder + path.sep)) continue;
      watcher?.close();
      this.watchers.delete(each);
    }
  }

  private notice(folder: string, name: string | null): void {
    if (name === null) return this.scan();
    const file = path.join(folder, name);
    const isOfProject = this.walked.has(folder);
    const text =
      this.texts.get(file) ?? (isOfProject && this.isInput(file) ? this.texts.add(file, undefined) : undefined);
    if (text) return this.look(text);
    if (!isOfProject || skippedFolder.test(name) || this.walked.has(file) === isFolder(file)) return;
    // A folder has come or gone. One that takes its name later needs a watcher of its own.
    this.unwatch(file);
    this.scan();
  }
}

/** Empty where it cannot show the next change. */
function stampOf(file: string): string {
  const stats = statOf(file);
  if (!stats) return 'missing';
  return Date.now() - stats.ctimeMs < timeResolution
    ? ''
    : `${stats.ctimeMs} ${stats.mtimeMs} ${stats.size} ${stats.ino}`;
}
