import assert from 'node:assert/strict';
import { debug, runtimeMajor } from '../support';

describe('the runtime under test', () => {
  it('is the one that debugged programs run on', async () => {
    const program = await debug('RuntimeVersion');
    assert.equal(program.output.stdout, process.env.SHARPSTEP_TEST_RUNTIME_MAJOR ?? String(runtimeMajor));
  });
});
