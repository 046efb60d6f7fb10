import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors/failure';
import { isFile, resolvePath, statOf } from '../../launch/files';
import type { ProjectBuild } from '../../launch/projects/build';
import { PeImage } from '../../metadata/pe-image';
import { PortablePdb } from '../../metadata/portable-pdb';
import { FileSource } from '../../symbols/file-source';
import { readIfFile, readJsonIfFile } from '../../symbols/files';

interface Assets {
  libraries: Record<string, { type: string; msbuildProject?: string }>;
  targets: Record<string, Record<string, { type: string; runtime?: Record<string, unknown> }>>;
}

/** A file that stays open, so that it can be read as it was after another build has replaced it. */
function keepOpen(file: string): (() => Buffer) | undefined {
  const size = statOf(file)?.size;
  const source = size === undefined ? undefined : new FileSource(file);
  return source && (() => source.read(0, size ?? 0));
}

export interface BuiltAssembly {
  /** Such as `Orders.dll`. */
  name: string;
  mvid: string;
  readImage: () => Buffer;
  /** Nothing where the symbols are embedded. */
  readPdb: (() => Buffer) | undefined;
  sources: string[];
}

function openAssembly(file: string): BuiltAssembly | undefined {
  const [readImage, readPdb] = [keepOpen(file), keepOpen(file.replace(/\.\w+$/, '.pdb'))];
  if (!readImage) return undefined;
  using source = new FileSource(file);
  const image = new PeImage(source);
  const embedded = image.embeddedPdb();
  const symbols = embedded ?? readPdb?.();
  if (!symbols) return undefined;
  const sources = new PortablePdb(symbols).documents.map((document) => document.path);
  return {
    name: path.basename(file),
    mvid: image.metadata.mvid,
    readImage,
    readPdb: embedded ? undefined : readPdb,
    sources,
  };
}

/** The launched project and those that it refers to, found without MSBuild, which a launch must not wait for. */
export class BuiltProjects {
  readonly builtAt = Date.now();
  readonly assemblies: BuiltAssembly[];
  /** Empty for a single file that refers to no project. */
  readonly projectFiles: string[];

  constructor({ command: [, project], assembly, assetsFile }: ProjectBuild) {
    const { libraries = {}, targets = {} } = readJsonIfFile<Assets>(assetsFile);
    const names = Object.values(targets)
      .flatMap((target) => Object.values(target))
      .flatMap(({ type, runtime = {} }) => (type === 'project' ? Object.keys(runtime) : []))
      .map((file) => path.posix.basename(file));
    const files = new Set([assembly, ...names.map((name) => path.join(path.dirname(assembly), name))]);
    this.assemblies = [...files].flatMap((file) => attempt(() => openAssembly(file)) ?? []);

    const referenced = Object.values(libraries).flatMap(({ msbuildProject: file }) =>
      file ? resolvePath(path.dirname(project), file) : [],
    );
    this.projectFiles = [project, ...referenced].filter((file) => /proj$/i.test(file) && isFile(file));
  }

  /** As the compiler spells them, which on some systems is without links. */
  get folders(): string[] {
    const sources = this.assemblies.flatMap((assembly) => assembly.sources);
    return this.projectFiles.map((file) => {
      const real = realpathSync(path.dirname(file));
      return sources.some((source) => source.startsWith(real + path.sep)) ? real : path.dirname(file);
    });
  }

  /** Those of the files that the projects give to source generators, such as `.json`. */
  get additionalExtensions(): string[] {
    const markup = this.projectFiles.map((file) => legacyHookDecode(readIfFile(file) ?? Buffer.alloc(0))).join();
    const items = [...markup.matchAll(/<AdditionalFiles\s[^>]*?Include="([^"]*)"/g)];
    return items
      .flatMap(([, list = '']) => list.split(';').map((item) => path.extname(item.trim()).toLowerCase()))
      .filter(Boolean);
  }
}
