// Which build of the runtime a dump is of, and where this machine has the debugging libraries of that build. They are
// native code, so they come only from installed runtimes, the NuGet cache and the user's symbol servers: never from the
// dump, its folder, the search paths, or any place that the dump names.
import path from 'node:path';
import { dumpLibrariesMissing, noRuntimeInDump, runtimeUnidentified } from '../errors/dumps';
import { isFile } from '../launch/files';
import { platform } from '../platform';
import { runtimeFolders } from '../platform/installed';
import { linkedRuntimeIn } from '../platform/single-file';
import type { SymbolStores } from '../symbols/stores';
import { type Dump, fileNameOf, type NativeImage } from './dump';
import { idOfFile } from './files';

export interface RuntimeBuild {
  /** The runtime's library, or a single-file program. */
  image: NativeImage;
  /** The file of a runtime's folder by which the build is known, and its id. */
  known: { name: string; id: string };
  /** Only a single-file program tells it. */
  dataAccessId?: string;
  /** Only for messages. */
  version: string | undefined;
}

export function runtimeBuildOf({ file, images, format, memory }: Dump): RuntimeBuild {
  const { libraries } = platform.runtimes;
  const shared = images.find(
    (image) => platform.paths.foldCase(fileNameOf(image.path)) === platform.paths.foldCase(libraries.runtime),
  );
  if (shared) {
    if (!shared.id) throw runtimeUnidentified(file.path);
    const version = /[\\/](\d+\.\d+\.\d+[\w.-]*)[\\/][^\\/]+$/.exec(shared.path.slice(-200))?.[1];
    return { image: shared, known: { name: libraries.runtime, id: shared.id }, version };
  }
  const [program] = images;
  const linked = program?.id
    ? platform.runtimes
        .dataSections(memory.read, program.base)
        .map(({ bytes }) => linkedRuntimeIn(bytes))
        .find(Boolean)
    : undefined;
  if (!program || !linked) throw noRuntimeInDump(file.path);
  const known = { name: libraries.debugging, id: format.idFrom(linked.libraryId) };
  return { image: program, known, dataAccessId: format.idFrom(linked.dataAccessId), version: linked.version };
}

/** Throws if they are nowhere to be found. */
export async function libraryFolderOf({ format }: Dump, build: RuntimeBuild, stores: SymbolStores): Promise<string> {
  const { debugging, dataAccess, runtime } = platform.runtimes.libraries;
  const { name, id } = build.known;
  // The debugging library loads the other from its own folder, so the cache keeps them together.
  const cached = stores.cache.runtimeFolder(id);
  const fits = (folder: string): boolean =>
    [debugging, dataAccess].every((library) => isFile(path.join(folder, library))) &&
    idOfFile(format, path.join(folder, name)) === id;
  const found = [...runtimeFolders(platform.paths, platform.runtimes.identifier), cached].find(fits);
  if (found) return found;

  const own = (library: string, libraryId: string): [string, string, string | undefined] => [
    library,
    format.keyOf(libraryId, 'itself'),
    libraryId,
  ];
  const ofRuntime = (library: string): [string, string, undefined] => [library, format.keyOf(id, 'runtime'), undefined];
  const wanted = build.dataAccessId
    ? [own(debugging, id), own(dataAccess, build.dataAccessId)]
    : [ofRuntime(debugging), ofRuntime(dataAccess), own(runtime, id)];
  const results = await Promise.all(
    wanted.map(([library, key, libraryId]) =>
      stores.binaries.download({
        name: library,
        key,
        file: path.join(cached, library),
        isPublic: true,
        fits: (source) => (libraryId ? format.idOf(source) === libraryId : format.idOf(source) !== undefined),
      }),
    ),
  );
  if (!fits(cached)) throw dumpLibrariesMissing(build.version, id, results.find((failures) => failures) ?? []);
  return cached;
}
