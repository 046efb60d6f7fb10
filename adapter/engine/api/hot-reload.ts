import { noHotReload } from '../../errors/hot-reload';
import type { ProjectBuild } from '../../launch/projects/build';
import type { EngineState } from '../debuggee/engine-state';
import type { ChangesReport } from '../messages/changes';
import type { EngineRequest } from '../messages/requests';

interface HotReloadApi {
  /** To be called between the build and the start, before anybody can have edited what was built. */
  keepBuild(build: ProjectBuild): Promise<void>;
  prepareChanges(): void;
  applyChanges(args: object, request?: EngineRequest): Promise<ChangesReport>;
}

export function hotReloadApi(state: EngineState): HotReloadApi {
  state.onStart((debuggee) => state.hotReload?.start(debuggee));
  return {
    async keepBuild(build) {
      const { HotReload } = await import('../hot-reload/hot-reload');
      state.hotReload = new HotReload(build, state.emit);
    },
    prepareChanges: () => state.hotReload?.prepare(),
    applyChanges(_, request) {
      if (!state.hotReload) throw noHotReload();
      return state.hotReload.applyChanges(true, request?.isCancelled ?? (() => false));
    },
  };
}
