// Starts the deputy and exits. An editor ends an adapter with all its descendants, and an orphan is not among them.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { outlivingParent } from '../../platform/child-processes';

spawn(process.execPath, [path.join(__dirname, 'sharpstep.js'), 'dap'], {
  ...outlivingParent,
  stdio: [3, 1, 2],
}).unref();
