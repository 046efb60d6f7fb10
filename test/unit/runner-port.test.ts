import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { listenForRunner, loopback } from '../../adapter/launch/tests/loopback';

const nobody = 65534;

describe('the port for a test runner', () => {
  it('hangs up on another user, and goes on waiting', async function () {
    // Only root can start a process as someone else.
    if (process.geteuid?.() !== 0) this.skip();
    const { port, connection } = await listenForRunner();
    const script = `exec 3<>/dev/tcp/${loopback}/${port} && echo stranger >&3`;
    assert.deepEqual(await once(spawn('/bin/bash', ['-c', script], { uid: nobody, cwd: '/' }), 'exit'), [0, null]);

    const runner = connect(Number(port), loopback).on('error', () => undefined);
    runner.write('runner');
    const accepted = text(await connection);
    runner.end();
    assert.equal(await accepted, 'runner');
  });
});
