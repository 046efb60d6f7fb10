// `node handler-entries.js PID` stops a thread in the prologue of each handler of Strays.Catch, and just after it, and prints
// its locals there. A user gets there when a pause meets a step, which is too rare for a test to wait for.
import assert from 'node:assert/strict';
import type { IlOffset } from '../../../adapter/metadata/tokens';
import { runWithEngine } from '../../support/attached-engine';

export interface Entry {
  place: 'prologue' | 'body';
  locals: Record<string, string>;
}

/** In place of an IL offset. */
const prologueMark = -2;

void runWithEngine(async (engine): Promise<Entry[]> => {
  const { api, state } = engine;
  engine.attach(Number(process.argv[2]));
  await engine.stopAfter(() => api.pause({}));

  const [module] = state.target.modules.named('Strays');
  const inMachine = module.metadata.methodsNamed('MoveNext').find(({ owner }) => owner.name.startsWith('<Catch>'));
  const { token } = inMachine ?? module.metadata.methodsNamed('Catch')[0];
  const code = module.native.function(token).nativeCode();
  const prologues = code['mapping']().filter(({ il, start }) => il === prologueMark && start > 0);
  assert.notDeepEqual(prologues, []);
  let place: Entry['place'] = 'body';
  const stopAt = (offset: number, kind: Entry['place']) =>
    state.live.boundBreakpoints.bindNative({ module, method: token, offset: 0 as IlOffset }, code, offset, {
      onHit() {
        place = kind;
        return { kind: 'pause' };
      },
    });
  for (const { start, end } of prologues) {
    stopAt(start, 'prologue');
    stopAt(end, 'body');
  }

  const entries: Entry[] = [];
  // Each round of the program enters a filter and a catch block.
  while (entries.length < 4) {
    const { id } = await engine.stopAfter(() => api.continue({}));
    const rows = api.variables({ reference: api.locals({ frameId: id }) ?? 0 });
    entries.push({ place, locals: Object.fromEntries(rows.map(({ name, text }) => [name, text])) });
  }
  return entries;
});
