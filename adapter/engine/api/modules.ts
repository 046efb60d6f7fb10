import { attempt } from '../../errors/failure';
import { noModuleToLoad, unknownModule } from '../../errors/symbols';
import { readSymbolOptions } from '../../symbols/options';
import type { Place } from '../../symbols/report';
import { SymbolStores } from '../../symbols/stores';
import type { Module } from '../../target/module';
import type { EngineState } from '../debuggee/engine-state';
import type { Inspection } from '../debuggee/inspection';
import type { ModuleView, SourceFile } from '../messages/events';
import { type FileReport, reportOnFile } from '../modules/file-report';
import { seemsOfFramework } from '../modules/likely-contents';
import { viewOf } from '../modules/module-view';
import { clientReporter } from '../modules/reporter';

interface ModulesApi {
  modules(): ModuleView[];
  /** Of one module, by id or name, or of all. With `load`, answers once a new search for its symbols has ended. */
  symbolPlaces(args: { module?: number | string; load?: boolean }): Promise<(ModuleView & { places: Place[] })[]>;
  symbolsOfFile(args: { path: string }): Promise<FileReport>;
  sourceText(file: SourceFile): Promise<string>;
  /** Those of all modules but the framework's. From then on, an event tells of each that is added. */
  watchSourceFiles(): SourceFile[];
}

const filesOf = ({ sources }: Inspection, module: Module): SourceFile[] =>
  seemsOfFramework(module)
    ? []
    : (attempt(() => module.pdb && module.debugInfo.documents) ?? []).map((document) =>
        sources.fileOf(module, document),
      );

function select(modules: Module[], wanted: number | string): Module[] {
  const text = String(wanted).toLowerCase();
  const found = modules.filter(({ id, name, assemblyName, path }) =>
    [String(id), name, assemblyName, path].some((handle) => handle?.toLowerCase() === text),
  );
  if (found.length === 0) throw unknownModule(wanted);
  return found;
}

export function modulesApi(state: EngineState): ModulesApi {
  const loaded = (): Module[] => [...(state.debuggeeIfStarted?.target.modules ?? [])];
  const view = (module: Module): ModuleView => viewOf(module, state.debuggee.userCode);

  let storesWithoutRun: SymbolStores | undefined;
  const stores = (): SymbolStores => {
    if (state.debuggeeIfStarted) return state.debuggee.symbolStores;
    const options = readSymbolOptions({}, process.env);
    return (storesWithoutRun ??= new SymbolStores(options, clientReporter(state.emit, options)));
  };

  let isWatched = false;
  state.onStartOrDump((debuggee) => {
    const tell = (module: Module): void => {
      if (isWatched) for (const file of filesOf(debuggee, module)) debuggee.emit({ kind: 'source', file });
    };
    debuggee.join({ moduleLoaded: tell, symbolsChanged: tell });
  });

  return {
    modules: () => loaded().map(view),
    async symbolPlaces({ module: wanted, load }) {
      if (load && wanted === undefined) throw noModuleToLoad();
      const modules = wanted === undefined ? loaded() : select(loaded(), wanted);
      if (load) await Promise.all(modules.map((module) => state.debuggee.symbolLoader.load(module)));
      return modules.map((module) => ({ ...view(module), places: module.symbols.places }));
    },
    symbolsOfFile: ({ path }) => reportOnFile(path, stores()),
    sourceText: (file) => state.debuggee.sources.served.read(file),
    watchSourceFiles() {
      isWatched = true;
      const files = loaded().flatMap((module) => filesOf(state.debuggee, module));
      return [...new Map(files.map((file) => [file.path, file])).values()];
    },
  };
}
