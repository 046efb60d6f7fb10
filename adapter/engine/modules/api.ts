import { attempt } from '../../errors/failure';
import { noModuleToLoad, unknownModule } from '../../errors/symbols';
import { readSymbolOptions } from '../../symbols/options';
import type { Place } from '../../symbols/report';
import { SymbolStores } from '../../symbols/stores';
import type { Module } from '../../target/module';
import type { Debuggee } from '../debuggee';
import type { SourceFile } from '../events';
import type { Run } from '../run';
import { type FileReport, reportOnFile } from './file-report';
import { seemsOfFramework } from './guesses';
import { type ModuleView, viewOf } from './module-view';
import { clientReporter } from './reporter';

interface ModulesApi {
  modules(): ModuleView[];
  /** Of one module, by id or name, or of all. With `load`, answers once a new search for its symbols has ended. */
  symbolPlaces(args: { module?: number | string; load?: boolean }): Promise<(ModuleView & { places: Place[] })[]>;
  symbolsOfFile(args: { path: string }): Promise<FileReport>;
  sourceText(file: SourceFile): Promise<string>;
  /** Those of all modules but the framework's. From then on, an event tells of each that is added. */
  watchSourceFiles(): SourceFile[];
}

const filesOf = ({ sources }: Run, module: Module): SourceFile[] =>
  seemsOfFramework(module)
    ? []
    : (attempt(() => module.pdb?.documents) ?? []).map((document) => sources.fileOf(module, document));

function select(modules: Module[], wanted: number | string): Module[] {
  const text = String(wanted).toLowerCase();
  const found = modules.filter(({ id, name, assemblyName, path }) =>
    [String(id), name, assemblyName, path].some((handle) => handle?.toLowerCase() === text),
  );
  if (found.length === 0) throw unknownModule(wanted);
  return found;
}

export function modulesApi(debuggee: Debuggee): ModulesApi {
  const loaded = (): Module[] => [...(debuggee.runIfStarted?.target.modules ?? [])];
  const view = (module: Module): ModuleView => viewOf(module, debuggee.run.userCode);

  let storesWithoutRun: SymbolStores | undefined;
  const stores = (): SymbolStores => {
    if (debuggee.runIfStarted) return debuggee.run.symbolStores;
    const options = readSymbolOptions({}, process.env);
    return (storesWithoutRun ??= new SymbolStores(options, clientReporter(debuggee.emit, options)));
  };

  let isWatched = false;
  debuggee.onStart((run) => {
    const tell = (module: Module): void => {
      if (isWatched) for (const file of filesOf(run, module)) run.emit({ kind: 'source', file });
    };
    run.join({ moduleLoaded: tell, symbolsChanged: tell });
  });

  return {
    modules: () => loaded().map(view),
    async symbolPlaces({ module: wanted, load }) {
      if (load && wanted === undefined) throw noModuleToLoad();
      const modules = wanted === undefined ? loaded() : select(loaded(), wanted);
      if (load) await Promise.all(modules.map((module) => debuggee.run.symbolLoader.load(module)));
      return modules.map((module) => ({ ...view(module), places: module.symbols.places }));
    },
    symbolsOfFile: ({ path }) => reportOnFile(path, stores()),
    sourceText: (file) => debuggee.run.sources.served.read(file),
    watchSourceFiles() {
      isWatched = true;
      const files = loaded().flatMap((module) => filesOf(debuggee.run, module));
      return [...new Map(files.map((file) => [file.path, file])).values()];
    },
  };
}
