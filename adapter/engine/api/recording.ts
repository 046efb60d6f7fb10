import { notRecording } from '../../errors/recording';
import type { EngineState } from '../debuggee/engine-state';
import type { Recording, RecordingOptions } from '../messages/recording';
import type { OfClient } from '../messages/requests';
import type { Recorder } from '../recording/recorder';
import type { Verdicts } from '../recording/report';

interface RecordingApi {
  /** From the program's start, or from now on. It replaces the client's earlier recording. */
  record(args: OfClient & RecordingOptions): Promise<void>;
  /** All of it so far. It can still be had when the program has ended. */
  recording(args: OfClient & { verdicts: Verdicts }): Recording;
}

export function recordingApi(state: EngineState): RecordingApi {
  /** Nothing for one that waits for the program. */
  const recorders = new Map<number, { recorder?: Recorder }>();
  const end = (clientId: number): void => {
    const recorder = recorders.get(clientId)?.recorder;
    recorders.delete(clientId);
    if (recorder) state.live.control.whileSynchronized(() => recorder.detaching());
  };
  state.onClientGone(end);
  return {
    async record({ clientId = 0, ...options }) {
      const { Recorder } = await import('../recording/recorder');
      end(clientId);
      const entry: { recorder?: Recorder } = {};
      const begin = (): void => {
        if (recorders.get(clientId) !== entry) return;
        const { live } = state;
        live.join((entry.recorder = new Recorder(live, options)));
        for (const module of live.target.modules) entry.recorder.moduleLoaded(module);
      };
      recorders.set(clientId, entry);
      if (state.debuggeeIfStarted) state.live.control.whileSynchronized(begin);
      else state.onStart(begin);
    },

    recording({ clientId = 0, verdicts }) {
      const recorder = recorders.get(clientId)?.recorder;
      if (!recorder) throw notRecording();
      return recorder.report(verdicts);
    },
  };
}
