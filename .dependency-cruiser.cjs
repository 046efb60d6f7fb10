const inFolders = (...names) => `^adapter/(${names.join('|')})/`;

/** Each layer may import those after it. */
const layers = ['dap', 'engine', 'expressions', 'values', 'target', 'dumps', 'symbols'];
const foundations = ['metadata', 'cordebug', 'platform', 'runtime'];
const frontEnds = ['cli', 'mcp', 'lsp'];

/** What each folder of adapter/ may import, besides itself and errors/. */
const allowed = {
  ...Object.fromEntries(layers.map((layer, index) => [layer, [...layers.slice(index + 1), ...foundations, 'launch']])),
  dap: [...layers.slice(1), ...foundations, 'launch', 'wire'],
  metadata: [],
  cordebug: ['platform', 'runtime'],
  platform: ['runtime'],
  runtime: [],
  launch: ['metadata', 'platform', 'runtime'],
  wire: [],
  client: ['wire', 'platform'],
  errors: [],
  cli: ['client', ...frontEnds],
  start: ['cli', 'dap', 'engine', 'platform'],
  mcp: ['client', 'wire'],
  lsp: ['client'],
};

/** The engine's folders. Each may import those after it, and that goes for types too. */
const floors = [
  ...[
    'api',
    'debuggee',
    'hot-reload',
    'recording',
    'data-breakpoints',
    'stepping',
    'exceptions',
    'breakpoints',
    'heap',
    'stacks',
    'disassembly',
    'variables',
  ],
  ...['evaluation', 'func-eval', 'async', 'control', 'modules', 'messages'],
];
const onFloors = (...names) => `^adapter/engine/(${names.join('|')})/`;

const protocol = '^adapter/client/protocol\\.ts$';

module.exports = {
  forbidden: [
    ...Object.entries(allowed).map(([folder, imports]) => ({
      name: `layer-${folder}`,
      comment: `${folder} may import only: ${[...imports, 'errors'].join(', ')}.`,
      severity: 'error',
      from: { path: inFolders(folder), pathNot: protocol },
      to: { path: '^adapter/', pathNot: inFolders(folder, 'errors', ...imports) },
    })),
    ...floors.map((floor, index) => ({
      name: `floor-${floor}`,
      comment: `Of the engine, ${floor} may import only: ${floors.slice(index).join(', ')}.`,
      severity: 'error',
      from: { path: onFloors(floor) },
      to: { path: inFolders('engine'), pathNot: onFloors(...floors.slice(index)) },
    })),
    {
      name: 'unplaced-in-engine',
      comment: 'Only the entry points lie at the top of the engine, and a new folder needs a place among the floors.',
      severity: 'error',
      from: {},
      to: { path: inFolders('engine'), pathNot: [onFloors(...floors), '^adapter/engine/(worker|outbox|engine)\\.ts$'] },
    },
    {
      name: 'entry-point',
      comment: 'What starts a thread takes only types from the bundles that it loads.',
      severity: 'error',
      from: { path: inFolders('start') },
      to: { path: inFolders('cli', 'dap', 'engine'), dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'protocol',
      comment: 'The protocol names the types of its custom messages where they are made, and takes no code from there.',
      severity: 'error',
      from: { path: protocol },
      to: { path: '^adapter/', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'extension',
      comment:
        'The extension reaches the debugger through DAP. It shares only the readers of projects and configurations.',
      severity: 'error',
      from: { path: '^extension/' },
      to: {
        path: '^adapter/',
        pathNot: [
          inFolders('client', 'errors', 'launch/configuration', 'launch/settings'),
          '^adapter/(lsp/protocol|launch/(command-line|files|lines|listening|printed-lines|projects/find-project))\\.ts$',
        ],
      },
    },
    {
      name: 'editor',
      comment: 'The adapter serves every editor, and knows nothing of this one.',
      severity: 'error',
      from: { path: '^adapter/' },
      to: { path: ['^extension/', '^vscode$'] },
    },
    {
      name: 'unplaced-folder',
      comment: 'A new folder needs a place among the layers in this file.',
      severity: 'error',
      from: { path: '^adapter/', pathNot: inFolders(...Object.keys(allowed)) },
      to: {},
    },
    {
      name: 'addon',
      comment: 'Only cordebug and the platform call native code.',
      severity: 'error',
      from: { pathNot: inFolders('cordebug', 'platform') },
      to: { path: ['\\.node$', '^adapter/platform/addon\\.ts$'], dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'platform-implementation',
      comment: "A system's or processor's folder is reached only through the Platform that platform/index.ts picks.",
      severity: 'error',
      from: { pathNot: ['^adapter/platform/[^/]+/', '^adapter/platform/index\\.ts$'] },
      to: { path: '^adapter/platform/[^/]+/' },
    },
    {
      name: 'entry-point-platform',
      comment: 'The entry point is compiled at every start, so it takes only the two small files that it needs.',
      severity: 'error',
      from: { path: inFolders('start') },
      to: { path: inFolders('platform'), pathNot: '/(fast-paths|user-cache)\\.ts$' },
    },
    {
      name: 'dap-types',
      comment: 'The protocol stays at the edge: the engine and all below it know nothing of DAP.',
      severity: 'error',
      from: { pathNot: [inFolders('dap', 'client', 'wire', ...frontEnds), '^extension/'] },
      to: { path: 'node_modules/@vscode/debug(protocol|adapter)/' },
    },
    {
      name: 'circle',
      comment: "Modules may name each other's types, but no code may depend on itself.",
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    { name: 'unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    builtInModules: { add: ['vscode'] },
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
