import { Failure } from './failure';

export const badSymbolSetting = (name: string, expected: string): Failure =>
  new Failure('user', `${name} must be ${expected}.`);

export const unknownModule = (module: string | number): Failure =>
  new Failure('user', `The program has no module ${module}. The "modules" request lists those that it has.`);

export const noModuleToLoad = (): Failure =>
  new Failure('user', 'Name the module whose symbols to load, by its "moduleId".');

export const unreadableAssembly = (file: string, cause: Error): Failure =>
  new Failure('environment', `${file} cannot be read (${cause.message}). Check the path, or restore the project.`);

export const unknownSource = (reference: number): Failure =>
  new Failure('user', `There is no source with the reference ${reference}. Open the file again from the call stack.`);

export const sourceUnavailable = (file: string, url: string, reason: string): Failure =>
  new Failure(
    'environment',
    `${file} could not be fetched from ${url}: ${reason}. If you have a copy, name it in "sourceFileMap".`,
  );

export const undecodedSource = (file: string): string =>
  `${file} has unreadable characters (\uFFFD). It should be saved as UTF-8, or as UTF-16 with a byte order mark.`;

export const notRestored = (target: string): Failure =>
  new Failure('user', `There is no project.assets.json for ${target}. Name a project, and run "dotnet restore" first.`);

export const unreadableAssets = (file: string): Failure =>
  new Failure('environment', `${file} is not as NuGet writes it. Run "dotnet restore" again.`);

/** Why a place gave no symbols. Each completes "PLACE: …". */
export const placeNotes = {
  noFile: 'there is no such file',
  notEmbedded: 'it has no embedded PDB',
  builtWithout: 'it was built without symbols',
  builtForWindows: 'it was built with a Windows PDB, which is unsupported. Build with <DebugType>portable</DebugType>',
  unusableName: 'its PDB has a name that no file can have',
  filtered: '"moduleFilter" leaves it out',
  serversOff: 'they are turned off',
  windowsPdb: 'it is a Windows PDB, which is unsupported',
  webPage: 'it is a web page, not a PDB. The server may want a login',
  notPdb: 'it is damaged, or not a Portable PDB',
  otherBuild: 'it belongs to another build: its id does not match',
  altered: 'its checksum does not match',
  missRemembered: 'the server answered 404 less than a day ago',
  checksumWanted: 'the server answered 403, as NuGet.org does for a dll that has no PDB checksum',
  notPublic: 'it is a public server, and the module is not known to be public',
  keptPrivate: (pdb: string): string =>
    `${pdb} is not on this machine, and the public symbol servers were not asked, as the module may be private. To ask them, load its symbols, or name them in "symbolOptions"`,
  leftAlone: (answer: string, until: Date): string =>
    `${answer}, so it is left alone until ${until.toLocaleString('sv')}`,
  nowhere: (pdb: string, hasServers: boolean): string =>
    `${pdb} is not on this machine, ${hasServers ? 'nor on a symbol server' : 'and the symbol servers are off'}`,
  unreadable: (cause: string): string => `it cannot be read (${cause})`,
};

/** Why a download gave nothing. */
export const transferNotes = {
  status: (status: number): string =>
    `the server answered ${status}${status === 401 || status === 403 ? ', and may need "symbolOptions.headers"' : ''}`,
  unreachable: (cause: string): string => `the server cannot be reached (${cause})`,
  timedOut: (seconds: number): string => `it timed out after ${seconds} s ("symbolOptions.downloadTimeout")`,
  tooLarge: (megabytes: number): string => `it is too large, over ${megabytes} MB ("symbolOptions.maxDownloadSize")`,
  broken: (cause: string): string => `the download was cut short (${cause})`,
  redirectLoop: 'the server redirects too often',
  notPublic: (origin: string): string =>
    `${origin} is a private address, to which a dump may not lead. To allow it, add "${origin}/*": { "enabled": true } to "sourceLinkOptions"`,
  redirectRefused: 'the server redirects to an address that is not allowed',
  variableUnset: (header: string, variable: string): string => `its ${header} header needs the variable ${variable}`,
  otherSource: 'its checksum does not match the file that was compiled',
};

export const symbolLog = {
  loaded: (module: string, place: string): string => `Loaded the symbols of ${module} from ${place}.`,
  passedOver: (place: string, reason: string): string => `Passed over ${place}: ${reason}.`,
  doubtful: (place: string, reason: string): string =>
    `Loaded ${place}, though ${reason}. Lines, and the names and values of locals, may be wrong until you rebuild.`,
  downloaded: (file: string, from: string): string => `Downloaded ${file} from ${from}.`,
  notDownloaded: (file: string, from: string, reason: string): string =>
    `Could not download ${file} from ${from}: ${reason}.`,
  serverDown: (server: string, reason: string): string =>
    `No symbols come from ${server}: ${reason}. SHARPSTEP_SYMBOL_SERVERS chooses the servers, or turns them off.`,
  sourceCached: (file: string): string => `Took ${file} from the cache.`,
  cacheUnwritable: (folder: string, cause: string): string =>
    `Downloads are not kept, as ${folder} cannot be written (${cause}). "symbolOptions.cachePath" names another folder.`,
};

/** The code of a system error, such as `ENOSPC`. Unlike the message, it cannot quote a URL or a header. */
export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? 'an unknown error';
