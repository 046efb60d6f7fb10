import { statSync } from 'node:fs';
import { recordStop } from '../../dumps/saved-stop';
import { dumpElsewhere, dumpOfEditedProgram } from '../../errors/dumps';
import { programEnded } from '../../errors/run-control';
import { type DumpType, writeDump } from '../../launch/attach/diagnostics';
import { isFile } from '../../launch/files';
import { platform } from '../../platform';
import { linkedRuntimeIn } from '../../platform/single-file';
import type { EngineState } from '../debuggee/engine-state';
import type { EngineSettings } from '../messages/settings';

interface DumpsApi {
  /** `notes` tell what the dump lacks. */
  openDump(args: { path: string; settings: EngineSettings }): Promise<{ name: string; notes: string[] }>;
  /** Sends the events of its modules, its threads and its stop. */
  announceDump(): void;
  /** Gives the size of the file. */
  saveDump(args: { path: string; type?: DumpType }): Promise<number>;
}

export function dumpsApi(state: EngineState): DumpsApi {
  return {
    async openDump({ path, settings }) {
      const { target, notes } = await state.openDump(path, settings);
      return { name: target.host.processName(), notes };
    },
    announceDump: () => state.dumpIfOpen?.announce(),
    async saveDump({ path, type }) {
      const { control, target } = state.live;
      const [stop, found] = [control.currentStop, platform.processes.find(target.host.pid)];
      if (!found || control.hasEnded) throw programEnded();
      if ([...target.modules].some(({ edits }) => edits)) throw dumpOfEditedProgram();
      // A single-file program can write no other.
      const usual = linkedRuntimeIn(platform.processes.executableImageOf(found.pid)) ? 'full' : 'heap';
      await writeDump(platform.runtimes.debuggerPortOf(found).diagnosticsAddress, path, type ?? usual);
      if (!isFile(path)) throw dumpElsewhere(path);
      if (stop && stop === control.currentStop) recordStop(path, { ...stop.reason, threadId: stop.threadId });
      return statSync(path).size;
    },
  };
}
