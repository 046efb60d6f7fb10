// A PDB names each source file as the compiler saw it: perhaps on another machine, on Windows, through a link, or under
// a made-up root such as `/_/`. The editor names the same file its own way.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { otherSourceThanDumped } from '../../../errors/dumps';
import { attempt } from '../../../errors/failure';
import type { Document, SequencePoint } from '../../../metadata/portable-pdb';
import { platform } from '../../../platform';
import { compareWithFile } from '../../../symbols/source-checksum';
import type { SourceText } from '../../../symbols/source-store';
import type { SymbolStores } from '../../../symbols/stores';
import type { Module } from '../../../target/module';
import type { SourceFile, SourceRange } from '../../messages/events';
import type { EngineSettings } from '../../messages/settings';
import type { EditableTexts } from './editable-texts';
import { ServedSources } from './served-sources';

const isWindowsPath = (file: string): boolean => /^([A-Za-z]:[\\/]|[A-Za-z]:$|\\\\)/.test(file);
const segmentsOf = (file: string): string[] => file.split(/[\\/]+/).filter((segment) => segment !== '');
const nameOf = (file: string): string => file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);

/** The same for all spellings of one file. It is for comparing, not for showing. */
function canonical(file: string): string {
  try {
    return platform.paths.foldCase(realpathSync.native(file));
  } catch {
    return platform.paths.foldCase(path.normalize(file));
  }
}

function sharedLength(one: readonly string[], other: readonly string[], ignoreCase = false): number {
  const differs = (segment: string, index: number): boolean =>
    ignoreCase ? segment.toLowerCase() !== other[index]?.toLowerCase() : segment !== other[index];
  const index = one.findIndex(differs);
  return index === -1 ? one.length : index;
}

const sharedEnding = (built: string, local: string): number =>
  sharedLength(segmentsOf(built).reverse(), segmentsOf(local).reverse(), isWindowsPath(built) || isWindowsPath(local));

/** The nearest first. */
function foldersAbove(file: string): string[] {
  const folder = path.dirname(path.resolve(path.sep, file));
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

interface DocumentMatch {
  document: Document;
  /** The file is not the text that was compiled. */
  isChanged: boolean;
}

export class SourcePaths {
  readonly served = new ServedSources();
  /** Present where Hot Reload follows the files. */
  editable: EditableTexts | undefined;
  private readonly map: { from: string[]; ignoreCase: boolean; to: string }[];
  private readonly located = new WeakMap<Document, SourceFile>();
  /** The files that the client has named, as it spelled them, by their canonical paths. */
  private readonly spellings = new Map<string, string>();
  private hints: string[] = [];

  constructor(
    private readonly settings: EngineSettings,
    private readonly stores: SymbolStores,
  ) {
    this.map = Object.entries(settings.sourceFileMap)
      .map(([from, to]) => ({ from: segmentsOf(from), ignoreCase: isWindowsPath(from), to }))
      .sort((one, other) => other.from.length - one.from.length);
  }

  /** Has sources looked for in and above these folders too, for a program that ran elsewhere. */
  lookNear(folders: string[]): void {
    this.hints = folders.map((folder) => path.join(folder, 'file'));
  }

  /** Where the client finds this document: as it has named the file before, so that no second copy opens. */
  fileOf(module: Module, document: Document): SourceFile {
    const file = this.located.get(document) ?? this.locate(module, document);
    if (file) this.located.set(document, file);
    return file ?? { path: this.mapped(document) };
  }

  /** For a document that no PDB names. */
  serve(module: Module, document: Document, text: SourceText): SourceFile {
    const file = this.served.offer(module, document, text);
    this.located.set(document, file);
    return file;
  }

  /** In the file as it is saved, where that has edits which the program has not been given. */
  rangeOf(module: Module, point: SequencePoint): SourceRange {
    const file = this.fileOf(module, point.document);
    const lines = file.reference === undefined ? this.editable?.get(point.document.path)?.linesToSaved : undefined;
    const { line, column, endLine, endColumn } = lines?.span(point) ?? point;
    return { ...file, line, column, endLine, endColumn };
  }

  /** The documents of a module that are this file. One file can be several, if it was compiled under two spellings. */
  match(module: Module, file: string): DocumentMatch[] {
    const documents = attempt(() => module.pdb && module.debugInfo.documents) ?? [];
    const served = this.served.documentsAt(file, documents);
    if (served) return served.map((document) => ({ document, isChanged: false }));
    const real = canonical(file);
    this.spellings.set(real, file);
    const names = [nameOf(file).toLowerCase(), nameOf(real).toLowerCase()];
    const namesakes = documents.filter((document) => names.includes(nameOf(this.mapped(document)).toLowerCase()));
    const isFile = (document: Document): boolean => canonical(this.mapped(document)) === real;

    let found = namesakes.filter(isFile);
    if (found.length === 0) found = this.builtElsewhere(module, namesakes, real);
    // A link may have another name than its file. Only the user's own modules are worth a look at every document.
    if (found.length === 0 && !module.isOptimized) found = documents.filter(isFile);
    return found.map((document) => {
      const isChanged = compareWithFile(document, file) === 'different';
      if (existsSync(file) && (!isChanged || !this.settings.requireExactSource))
        this.located.set(document, { path: file });
      return { document, isChanged };
    });
  }

  private locate(module: Module, document: Document): SourceFile | undefined {
    const mapped = this.mapped(document);
    const isThere = existsSync(mapped);
    // A dump is older than the files at hand, and could name any file at all for a front end to print.
    const mustFit = this.stores.options.isUntrusted && this.settings.requireExactSource;
    const isPassedOver = isThere && mustFit && compareWithFile(document, mapped) !== 'same';
    const file =
      isThere && !isPassedOver
        ? mapped
        : this.search(document, [module.path, ...this.spellings.values(), ...this.hints]);
    const text = this.textInPlaceOf(file, module, document);
    if (text) return this.served.offer(module, document, text);
    if (isPassedOver && file === undefined)
      return this.served.offer(module, document, {
        origin: 'not the compiled file',
        read: () => Promise.reject(otherSourceThanDumped(mapped)),
      });
    return file === undefined ? undefined : { path: this.spellings.get(canonical(file)) ?? path.normalize(file) };
  }

  private textInPlaceOf(file: string | undefined, module: Module, document: Document): SourceText | undefined {
    const { pdb } = module;
    if (!pdb || (file !== undefined && !this.settings.requireExactSource)) return undefined;
    // The SDK gives every build Source Link, but what the user has built from edited files is on no server.
    const mayBeLinked = file === undefined || module.isOptimized;
    const text =
      this.stores.sources.embedded(pdb, document) ??
      (mayBeLinked ? this.stores.sources.linked(pdb, document) : undefined);
    return text && (file === undefined || compareWithFile(document, file) === 'different') ? text : undefined;
  }

  private mapped(document: Document): string {
    const segments = segmentsOf(document.path);
    const entry = this.map.find(({ from, ignoreCase }) => sharedLength(from, segments, ignoreCase) === from.length);
    if (entry) return path.join(entry.to, ...segments.slice(entry.from.length));
    // A client would open it too.
    return this.stores.mayOpen(document.path) ? document.path : path.join(path.sep, ...segments);
  }

  /** Among documents of the file's name, the one that it is: by checksum, else by the longest shared end of the paths. */
  private builtElsewhere(module: Module, namesakes: Document[], file: string): Document[] {
    const candidates = namesakes.filter((document) => !this.isAnotherFile(module, document, file));
    const identical = candidates.filter((document) => compareWithFile(document, file) === 'same');
    const pool = identical.length > 0 ? identical : candidates.filter((document) => !existsSync(this.mapped(document)));
    // Libraries have files of every common name, so there the name alone is no sign of an edited copy.
    const least = identical.length === 0 && module.isOptimized && module.image.entryPoint === undefined ? 2 : 1;
    const longest = Math.max(least, ...pool.map((document) => sharedEnding(document.path, file)));
    const best = pool.filter((document) => sharedEnding(document.path, file) === longest);
    return best.length === 1 ? best : [];
  }

  private isAnotherFile(module: Module, document: Document, file: string): boolean {
    const mapped = this.mapped(document);
    if (existsSync(mapped)) {
      // Unless the project was copied along with its output, and the module lies nearer to this file than to that.
      const nearness = (source: string): number =>
        sharedLength(segmentsOf(source), segmentsOf(platform.paths.foldCase(module.path ?? '')));
      return nearness(file) <= nearness(canonical(mapped));
    }
    const found = this.search(document, [file, module.path]);
    return found !== undefined && canonical(found) !== file && sharedEnding(mapped, found) > sharedEnding(mapped, file);
  }

  /** Tries each ending of the document's path, the longest first, in the folders above these files. */
  private search(document: Document, near: (string | undefined)[]): string | undefined {
    const folders = new Set(near.flatMap((file) => (file === undefined ? [] : foldersAbove(file))));
    const segments = segmentsOf(document.path);
    for (let start = 0; start < segments.length; start++) {
      for (const folder of folders) {
        const file = path.join(folder, ...segments.slice(start));
        if (existsSync(file) && compareWithFile(document, file) === 'same') return file;
      }
    }
    return undefined;
  }
}
