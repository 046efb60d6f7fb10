import { Failure } from './failure';

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;
const howToWrite = 'Write one with `dotnet-dump collect`, or set DOTNET_DbgEnableMiniDump=1 for a crash.';
const searchPaths = '"symbolOptions.searchPaths"';

export const dumpUnreadable = (file: string, reason: string): Failure =>
  new Failure('user', `The dump ${file} cannot be read: ${reason}.`);

export const notADump = (file: string, nature?: string): Failure =>
  new Failure('user', `${file} is ${nature ?? 'neither a Linux core dump nor a Windows minidump'}. ${howToWrite}`);

export const dumpCompressed = (file: string, format: string): Failure =>
  new Failure('user', `${file} is compressed with ${format}. Unpack the dump first.`);

export const dumpDamaged = (file: string, what: string): Failure =>
  new Failure('environment', `The dump ${file} is damaged: ${what}.`);

/** `whole` is the least that the file should have. */
const shortfall = (size: number, whole: number): string =>
  `it has ${size < 2 ** 20 ? `${size} bytes` : megabytes(size)}` +
  (whole > 2 ** 20 ? ` of ${megabytes(whole)}` : ', and ends within its headers');

export const dumpCutShort = (file: string, size: number, whole: number): Failure =>
  new Failure(
    'environment',
    `The dump ${file} is cut short: ${shortfall(size, whole)}. The disk may have been full, or the copy interrupted.`,
  );

export const foreignDump = (file: string, theirs: string, ours: string): Failure =>
  new Failure(
    'environment',
    `The dump ${file} is of a program for ${theirs}, and this is Sharpstep for ${ours}. The runtime's debugging libraries work only on their own system and processor. Open it on ${theirs}.`,
  );

export const unsupportedDump = (file: string, theirs: string): Failure =>
  new Failure('environment', `The dump ${file} is of a program for ${theirs}, which Sharpstep does not support.`);

export const noRuntimeInDump = (file: string): Failure =>
  new Failure(
    'user',
    `The dump ${file} holds no .NET runtime. It is of a native or Native AOT program, or of one that ended before .NET had started.`,
  );

export const runtimeUnidentified = (file: string): Failure =>
  new Failure('user', `The dump ${file} lacks the page that tells which build of .NET it is of. ${howToWrite}`);

export const dumpLibrariesMissing = (version: string | undefined, id: string, tried: string[]): Failure =>
  new Failure(
    'environment',
    `The dump needs the debugging libraries of its own build of .NET${version ? ` ${version}` : ''} (build id ${id}). No installed runtime and no runtime pack in the NuGet cache has them, and ${tried.length > 0 ? `no symbol server: ${tried.join('; ')}` : 'no symbol server is set'}. Install that runtime or set DOTNET_ROOT to a copy of it, or allow a symbol server that has it.`,
  );

export const dumpRefused = (file: string, reason: string): Failure =>
  new Failure(
    'environment',
    `The runtime's debugging library cannot open the dump ${file}, which may be damaged or incomplete. ${reason}`,
  );

export const dumpNamesShare = (assembly: string): Failure =>
  new Failure(
    'user',
    `The dump names ${assembly} on another computer, and the runtime's debugging library would connect to that. If you trust it, add its folder to ${searchPaths}.`,
  );

export const otherSourceThanDumped = (file: string): Failure =>
  new Failure(
    'user',
    `${file} is not the text that the program in the dump was built from. Check out that version, or set "requireExactSource": false.`,
  );

export const noThreadsInDump = (file: string): Failure =>
  new Failure('environment', `The dump ${file} has no managed threads.`);

export const dumpAndProcess = (): Failure =>
  new Failure('user', 'Give either "dumpPath" or a process to attach to, not both.');

export const noBreakpointsInDump = 'This is a dump, in which no code runs.';

export const dumpSilent = (seconds: number): Failure =>
  new Failure(
    'environment',
    `The runtime's debugging library has not answered for ${seconds} seconds. The dump may be damaged. Wait, or stop debugging.`,
  );

export const dumpNotSaved = (file: string, reason: string): Failure =>
  new Failure('environment', `The dump ${file} could not be written: ${reason}`);

export const dumpOfEditedProgram = (): Failure =>
  new Failure(
    'user',
    'Hot Reload has changed the program, and a dump would show it with the lines and names of its build. Restart it first.',
  );

export const dumpElsewhere = (file: string): Failure =>
  new Failure(
    'environment',
    `The program sees other files than the debugger, as in a container. It has written the dump to its own ${file}.`,
  );

/** Each completes a sentence on why some memory is not there. */
export const gaps = {
  cutShort: 'the dump is cut short',
  noHeap: 'the dump was written without the heap',
  assembly: (name: string): string => `the dump has only parts of ${name}. Add its folder to ${searchPaths}`,
  other: 'the dump does not hold it',
};

export const notInDump = (address: number, gap: string): Failure =>
  new Failure('environment', `The memory at 0x${address.toString(16)} cannot be read: ${gap}.`);

export const lackedByDump = (gap: string): string => `The memory that this needs cannot be read: ${gap}.`;

export const heapNotInDump = (gap: string): Failure => new Failure('environment', `The heap cannot be read: ${gap}.`);

const mostNames = 5;

/** What the console is told as a dump opens. */
export const dumpNotes = {
  cutShort: (size: number, whole: number): string =>
    `The dump is cut short: ${shortfall(size, whole)}. What lay in the rest cannot be shown.`,
  noHeap:
    'The dump was written without the heap, so it shows stacks and simple locals, but few objects. DOTNET_DbgMiniDumpType=2, or `dotnet-dump collect --type Heap`, includes it.',
  assembliesMissing: (names: string[]): string =>
    `The dump has only parts of ${names.slice(0, mostNames).join(', ')}${names.length > mostNames ? ` and ${names.length - mostNames} more` : ''}, and no file of the same build was found. For source lines, locals and getters there, add the folder with that build to ${searchPaths}.`,
  notTheFile: 'it sent another file',
  notKept: 'the symbol cache cannot be written',
};
