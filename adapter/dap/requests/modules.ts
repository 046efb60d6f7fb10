import type { DebugProtocol } from '@vscode/debugprotocol';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

/** Modules, their symbols and their sources. */
export function modules(connection: Connection): Feature {
  const { engine } = connection;
  return {
    capabilities: { supportsModulesRequest: true, supportsLoadedSourcesRequest: true },
    requests: {
      async modules({ startModule, moduleCount }: DebugProtocol.ModulesArguments) {
        const all = await engine.call('modules');
        return { modules: all.slice(startModule ?? 0).slice(0, moduleCount || Infinity), totalModules: all.length };
      },

      'sharpstep/symbols': async ({ moduleId, load }: { moduleId?: number | string; load?: boolean }) => ({
        modules: await engine.call('symbolPlaces', { module: moduleId, load }),
      }),

      'sharpstep/symbolsOfFile': ({ path }: { path: string }) => engine.call('symbolsOfFile', { path }),

      async source({ source, sourceReference }: DebugProtocol.SourceArguments) {
        const named = { ...source, sourceReference: source?.sourceReference || sourceReference };
        return { content: await engine.call('sourceText', new Coordinates(connection.client).file(named)) };
      },

      async loadedSources() {
        const coordinates = new Coordinates(connection.client);
        return { sources: (await engine.call('watchSourceFiles')).map((file) => coordinates.source(file)) };
      },
    },
  };
}
