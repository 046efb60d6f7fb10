/** Every key of a launch or attach configuration. docs/configuration.md and the manifest are checked against this file. */
import {
  either,
  flag,
  key,
  mapOf,
  nothing,
  oneOf,
  positiveNumber,
  record,
  section,
  text,
  textList,
  type Values,
} from './shapes';

const logging = section('What is written to the debug console.', {
  programOutput: key(flag, "The program's output.", true),
  buildOutput: key(flag, 'All that a build prints, even when it succeeds.', false),
  exceptions: key(flag, 'A line for each exception thrown.', false),
  moduleLoad: key(flag, 'A line for each module loaded.', false),
  threadExit: key(flag, 'A line for each thread that ends.', false),
  processExit: key(flag, 'A line with the exit code when the program ends.', true),
  elapsedTiming: key(flag, 'How long each request takes.', false),
  engineLogging: key(flag, 'The old name of `logging.diagnosticsLog.protocolMessages`.', false),
  diagnosticsLog: section("The debugger's own traffic.", {
    protocolMessages: key(flag, 'Every message between the editor and the debugger.', false),
  }),
});

const symbolOptions = section('Where symbols are looked for.', {
  searchPaths: key(textList, 'Folders and symbol server URLs.'),
  searchMicrosoftSymbolServer: key(
    flag,
    "Whether to ask Microsoft's symbol server about every module, or none. Unset, it is asked about public ones.",
  ),
  searchNuGetOrgSymbolServer: key(
    flag,
    "Whether to ask NuGet.org's symbol server about every module, or none. Unset, it is asked about public ones.",
  ),
  cachePath: key(text, 'The folder that keeps downloaded symbols.'),
  headers: key(mapOf(mapOf(text)), "Maps a server's URL to the headers that it needs. `$NAME` stands for a variable."),
  maxConcurrentDownloads: key(positiveNumber, 'How many downloads run at once. The default is 4.'),
  downloadTimeout: key(positiveNumber, 'The seconds that each download has. The default is 30.'),
  maxDownloadSize: key(positiveNumber, 'The megabytes that each download may have. The default is 100.'),
  logLevel: key(oneOf('debug', 'info', 'warning', 'off'), 'What the console is told. The default is `warning`.'),
  moduleFilter: section('Which modules get symbols.', {
    mode: key(oneOf('loadAllButExcluded', 'loadOnlyIncluded'), 'Which of the two lists applies.', 'loadAllButExcluded'),
    excludedModules: key(textList, 'File names, with `*`, of modules to leave out.'),
    includedModules: key(textList, 'File names, with `*`, of modules to take.'),
    includeSymbolsNextToModules: key(flag, 'Take symbols that lie beside a module that is not included.', true),
    includeSymbolsOnDemand: key(flag, 'Look for the symbols of a module that is not included when needed.', true),
  }),
});

const expressionEvaluationOptions = section('How values are computed and shown.', {
  allowImplicitFuncEval: key(flag, 'Let the variables view run getters in the program.', false),
  callTimeout: key(positiveNumber, 'The seconds after which a call into the program is aborted.', 5),
  allowToString: key(flag, 'Show an object by its `ToString`.', true),
  allowFastEvaluate: key(flag, 'Accepted, and without effect: getters are always interpreted first.', true),
  showRawValues: key(flag, 'Show fields as they are, with no display attributes or collection views.', false),
});

const pipeTransport = record({
  pipeProgram: key(text, 'The program that reaches the other machine, such as `ssh`.'),
  pipeArgs: key(either(textList, text), 'Its arguments.'),
  pipeCwd: key(text, 'Its working folder.'),
  pipeEnv: key(mapOf(text), 'Its environment variables.'),
  debuggerPath: key(text, 'The path of the debugger on the other machine.'),
  quoteArgs: key(flag, 'Quote arguments that hold spaces.', true),
});

const browserCommand = record({
  command: key(text, 'The command that opens the browser.'),
  args: key(text, 'Its arguments.'),
});

const launchBrowser = record({
  enabled: key(flag, 'Whether to open a browser.', true),
  args: key(text, "The browser's arguments."),
  linux: key(browserCommand, 'The command on Linux.'),
  osx: key(browserCommand, 'The command on macOS.'),
  windows: key(browserCommand, 'The command on Windows.'),
});

/** The keys that launching and attaching share. */
export const debuggingKeys = {
  justMyCode: key(flag, 'Stop and step only in modules that have symbols and are not optimised.', true),
  requireExactSource: key(flag, 'Set no breakpoint in a file that differs from the one compiled.', true),
  enableStepFiltering: key(flag, 'Step over properties and operators.', true),
  fastConditions: key(flag, 'Test the condition and the hit count of a hot breakpoint inside the program.', true),
  decompile: key(flag, 'Show code that has no symbols as C#.', true),
  suppressJITOptimizations: key(flag, 'Compile optimised modules without optimisation as they load.', false),
  firstChanceExceptions: key(flag, 'Stop wherever an exception is thrown, whatever filters the editor sets.', false),
  share: key(flag, 'Let your agents and other editors join this session, by attaching to its program.', true),
  autoAttachChildProcesses: key(
    flag,
    'Debug each .NET process that the program starts, in a session of its own.',
    false,
  ),
  sourceFileMap: key(mapOf(text), 'Maps a folder or file of the build to a local one.', {}),
  logging,
  expressionEvaluationOptions,
  symbolOptions,
  sourceLinkOptions: key(
    mapOf(record({ enabled: key(flag, 'Whether to fetch them.', true) })),
    'Maps URL patterns to `{ "enabled": false }` to keep Source Link from them.',
    {},
  ),
  pipeTransport: key(pipeTransport, 'Runs the debugger on another machine.'),
  targetArchitecture: key(text, 'Accepted, and without effect.'),
};

export const launchKeys = {
  program: key(text, 'A dll, or an executable that hosts .NET.'),
  project: key(text, 'A project, a solution or its filter, a folder or a single `.cs` file, to build and then launch.'),
  configuration: key(text, 'The configuration in which `project` is built.', 'Debug'),
  targetFramework: key(text, 'Which target framework of `project` to run. The default is the newest.'),
  alwaysBuild: key(flag, 'Build `project` even if nothing has changed.', false),
  test: key(
    record({
      filter: key(text, 'Which tests to run, in the syntax of `dotnet test --filter`. The default is all.'),
      names: key(textList, 'The classes and methods to run, by their full names, such as `Shop.CartTests.Adds`.'),
      ids: key(textList, 'The tests or rows to run, by the ids that their runner lists.'),
      at: key(
        record({
          path: key(text, 'A source file.'),
          line: key(positiveNumber, 'A line of it.'),
          names: key(textList, 'In place of the line, the full names of the declarations there, the innermost first.'),
        }),
        'Runs the test at a place, or else those of its file, or else all.',
      ),
      list: key(flag, 'Have the runner list the tests first, even if all are to run.'),
      hostTimeout: key(positiveNumber, "Seconds from the build's end in which the test host must start.", 25),
    }),
    'Runs the tests of `project`.',
  ),
  args: key(either(textList, text), "The program's arguments, as a list or as one command line.", []),
  cwd: key(
    text,
    'The working folder. The default is the one that the profile or the project sets, or else the folder of the project or the program.',
  ),
  defaultCwd: key(
    text,
    "The working folder of a `project` for which nothing else sets one, in place of the project's.",
  ),
  env: key(mapOf(either(text, nothing)), 'Environment variables; `null` removes one.', {}),
  envFile: key(text, 'A file of `NAME=value` lines.'),
  launchSettingsFilePath: key(text, 'The file of profiles. The default is `Properties/launchSettings.json`.'),
  launchSettingsProfile: key(
    either(text, nothing),
    'The profile to use; `null` or `""` for none. The default is the first that `dotnet run` would take.',
  ),
  hotReload: key(
    oneOf('onResume', 'onSave', 'manual', 'off'),
    'When saved edits to `project` reach the program: before a continue or a step, as they are saved, when asked, or never.',
    'onResume',
  ),
  stopAtEntry: key(flag, 'Stop at the first statement.', false),
  console: key(
    oneOf('internalConsole', 'integratedTerminal', 'externalTerminal'),
    'Where the program reads and writes. The default is `internalConsole`.',
  ),
  externalConsole: key(flag, 'The old form of `"console": "externalTerminal"`.', false),
  targetOutputLogPath: key(text, "A file that gets a copy of the program's output."),
  terminateChildProcesses: key(flag, 'End the processes that the program started when it ends.', false),
  noDebug: key(flag, 'Run without the debugger. Editors set it for "Run Without Debugging".', false),
  launchBrowser: key(launchBrowser, 'Opens a browser on a web program.'),
  checkForDevCert: key(flag, 'Accepted, and without effect.'),
};

export const attachKeys = {
  processId: key(either(positiveNumber, text), 'The id of the process.'),
  processName: key(text, 'The name of its executable or of its dll, if only one process has it.'),
  dumpPath: key(text, 'A dump to open, in place of a process.'),
};

export type DebuggingConfiguration = Values<typeof debuggingKeys>;
export type LaunchConfiguration = Values<typeof launchKeys> & DebuggingConfiguration;
export type AttachConfiguration = Values<typeof attachKeys> & DebuggingConfiguration;
