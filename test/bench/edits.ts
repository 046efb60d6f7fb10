// Hot Reload in a web project with two libraries. The clock runs from the save to the answer of the new code.
import assert from 'node:assert/strict';
import { applied, EditableProject, pagesOf, webLaunch } from '../support/editing';
import { type Adapter, medianTime, time } from './trial';
import type { Workload } from './workloads';

/** Gives a function that makes the next edit. */
async function runningSite({ options }: Adapter): Promise<() => Promise<void>> {
  const project = new EditableProject('Site');
  const program = await project.start('Web', { launch: webLaunch, adapter: options });
  const get = await pagesOf(program);
  assert.equal(await get('/product'), '{"price":120}');
  let tax = 20;
  return async () => {
    project.edit('Taxes/Taxes.cs', `+ ${tax};`, `+ ${++tax};`);
    await applied(program);
    assert.equal(await get('/product'), `{"price":${100 + tax}}`);
  };
}

const stepping = (hotReload: string): Workload => ({
  name: `Hot Reload: a step with no edit, ${hotReload}`,
  unit: 'ms',
  async measure({ options }) {
    const project = new EditableProject('Rounds');
    project.write('Rounds/Program.cs', 'for (var turn = 0; ; turn++)\n    GC.KeepAlive(turn); // @turning');
    const program = await project.start('Rounds', { breakAt: 'turning', launch: { hotReload }, adapter: options });
    await program.nextStop();
    return medianTime(200, () => program.stepOver());
  },
});

export const editWorkloads: Workload[] = [
  { name: 'Hot Reload: the first edit', unit: 'ms', measure: (adapter) => runningSite(adapter).then(time) },
  {
    name: 'Hot Reload: a later edit',
    unit: 'ms',
    async measure(adapter) {
      const edit = await runningSite(adapter);
      await edit();
      return medianTime(9, edit);
    },
  },
  stepping('onResume'),
  stepping('off'),
];
