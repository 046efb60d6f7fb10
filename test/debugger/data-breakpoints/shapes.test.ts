import assert from 'node:assert/strict';
import { compile, debug } from '../../support';
import { changes, watch } from '../../support/data-breakpoints';

describe('a data breakpoint', () => {
  it('takes fields of any shape, a ref that was taken before it, and modules that come and go', async () => {
    const ledger = await compile('data-breakpoints/Ledger', { library: true });
    const plugin = await compile('data-breakpoints/Plugin', { library: true, references: [ledger] });
    const program = await debug('data-breakpoints/Shapes', {
      breakAt: 'held',
      compile: { references: [ledger] },
      launch: { args: [plugin.dll] },
    });
    const fields = ['Note', 'Price', 'Maybe', 'Wide', 'size', 'Box.Value'].map((name) => `shapes.${name}`);
    const later = ['Ledger.dll!Ledger.Total', 'Ledger.dll!Ledger.Version', 'Plugin!Plugin.Runs'];
    await watch(program, 'place', ...fields, 'flag', 'range.Name', 'range.Low', 'Box<int>.Value', ...later);
    program.fixture.markers.push(...plugin.markers.filter(({ path }) => path.endsWith('Plugin.cs')));
    const seen = await changes(
      program,
      () => `${program.marker} ${program.stopped.description?.replace(/ in .*/, '.')}`,
    );
    assert.deepEqual(seen, [
      'held place changed from 0 to 1.',
      'passed-on place changed from 1 to 2.',
      'under-way shapes.Note changed from null to "held".',
      'volatile Program.flag changed from 0 to 1.',
      'static-inner range.Name changed from null to "r".',
      'static-whole range.Low changed from 0 to 2.',
      'decimal shapes.Price changed from 0 to 1.5.',
      'nullable shapes.Maybe changed from null to 4.',
      'wide shapes.Wide changed from Wide { First = 0, Middle = null, Last = 0 } to Wide { First = 1, Middle = "a", Last = 2 }.',
      'wide-within shapes.Wide changed from Wide { First = 1, Middle = "a", Last = 2 } to Wide { First = 3, Middle = "b", Last = 4 }.',
      'parameter shapes.size changed from 1 to 2.',
      'box-string shapes.Box.Value changed from null to "text".',
      'box-int Box<int>.Value changed from 0 to 5.',
      'fill Box<int>.Value changed from 5 to 6.',
      'pointer place changed from 2 to 3.',
      'initialiser Ledger.dll!Ledger.Version changed from 0 to 3.',
      'library-set Ledger.dll!Ledger.Total changed from 0 to 3.',
      'plugin Ledger.dll!Ledger.Total changed from 3 to 103.',
      'runs Plugin!Plugin.Runs changed from 0 to 1.',
      'after-unload Ledger.dll!Ledger.Total changed from 103 to 0.',
    ]);
    assert.equal(program.output.stdout, 'unloaded\n');
  });

  it('catches a setter that was inlined, and tells of one in a call that was under way', async () => {
    const program = await debug('data-breakpoints/Inlined', {
      functionBreakpoints: ['Ready'],
      compile: { optimize: true },
      launch: { env: { DOTNET_TieredCompilation: '0' }, justMyCode: false },
    });
    const [{ message }] = await watch(program, 'Meter.Shared.Level');
    assert.match(message ?? '', /is optimized/);
    const seen = await changes(program, () => `${program.marker} ${program.stopped.description}`);
    assert.deepEqual(seen, ['feed Meter.Shared.Level changed from 1 to 2.']);
    assert.match(program.stopped.description ?? '', /from 2 to 3 before this stop/);
  });
});
