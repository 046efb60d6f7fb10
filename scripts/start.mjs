// Traces the example, and shows the command that does it.
import fs from 'node:fs';
import { inRoot, run } from './lib/project.mjs';

const project = 'examples/Checkout';
const file = 'Warehouse.cs';
const lines = fs.readFileSync(inRoot(project, file), 'utf8').split('\n');
const line = lines.findIndex((text) => text.includes('// @reserve')) + 1;

const args = ['trace', project, '--at', `${file}:${line}`, '--stack', ...process.argv.slice(2)];
console.error(`$ npx sharpstep ${args.join(' ')}`);
const env = { SHARPSTEP_SYMBOL_SERVERS: 'off', ...process.env };
process.exit(run(process.execPath, [inRoot('dist', 'sharpstep.js'), ...args], { env }));
