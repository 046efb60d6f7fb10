import fc from 'fast-check';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, start, temporaryDirectory } from '../../support';

const copies = Number(process.env.SHARPSTEP_TEST_MUTATIONS ?? 40);

describe('a damaged PDB', function () {
  this.timeout(copies * 10_000);

  it("costs its module's symbols and nothing else", async () => {
    const plugin = await compile('bad-input/Plugin', { library: true });
    const original = fs.readFileSync(plugin.dll.replace(/dll$/, 'pdb'));
    const edit = fc.tuple(fc.noBias(fc.nat(original.length - 1)), fc.noBias(fc.nat(0xff)));
    const files = fc
      .sample(fc.array(edit, { minLength: 6, maxLength: 24 }), { seed: 335, numRuns: copies })
      .map((edits) => {
        const damaged = Buffer.from(original);
        for (const [offset, value] of edits) damaged[offset] = value;
        const folder = temporaryDirectory();
        fs.writeFileSync(path.join(folder, 'Plugin.pdb'), damaged);
        fs.copyFileSync(plugin.dll, path.join(folder, 'Plugin.dll'));
        return path.join(folder, 'Plugin.dll');
      });

    const program = await start('bad-input/Host', {
      compile: { references: [plugin] },
      breakAt: ['report', { marker: 'in-plugin', hitCondition: '1000000' }],
      launch: { args: files },
    });
    let reports = 0;
    while (await program.nextStopOrEnd()) {
      while (program.marker === 'report') {
        reports++;
        assert.equal(await program.valueOf('total'), '42');
        for (const { id: frameId } of await program.stack()) {
          const { scopes } = await program.client.request('scopes', { frameId });
          for (const scope of scopes) await program.expand(scope);
        }
        await program.client.request('loadedSources', {});
        await program.stepOut();
      }
      await program.resume();
    }
    assert.equal(reports, copies);
    assert.equal(program.output.stdout, '42\n'.repeat(copies));
    assert.doesNotMatch(JSON.stringify(program.events('output')), /error of its own/);

    const plugins = program.events('module').filter(({ module }) => module.name === 'Plugin.dll');
    const isDamagedCopy = (status = '') =>
      files.some((file) => status === `loaded from ${file.replace(/dll$/, 'pdb')}`);
    const states = new Set(plugins.map(({ module }) => isDamagedCopy(module.symbolStatus)));
    assert.deepEqual([...states].sort(), [false, true], 'Some damage should show at once, and some only on use.');
  });
});
