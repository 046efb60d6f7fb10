// A real client that is not VS Code. `npm run test:clients` runs this, and needs Emacs with dap-mode.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { newProject, repositoryRoot, sharpstepScript } from '../support';
import { folderWith } from '../support/launching';
import { projectIn } from '../support/projects';

const source = `var total = 20;
total += 22; // @add
Console.WriteLine($"Größe {total}");
`;

describe('Emacs with dap-mode', () => {
  it('builds a project, stops, steps and ends, configured as the manual says', async () => {
    const folder = await newProject('console', 'Shop');
    fs.writeFileSync(path.join(folder, 'Program.cs'), source);
    const { path: file, line } = projectIn(folder).marker('add');
    const manual = fs.readFileSync(path.join(repositoryRoot, 'docs', 'editors.md'), 'utf8');
    const home = folderWith({ 'init.el': /```elisp\n(.*?)```/s.exec(manual)?.[1] ?? assert.fail('No example.') });
    fs.symlinkSync(sharpstepScript, path.join(home, 'sharpstep'));

    const loads = [path.join(home, 'init.el'), path.join(__dirname, 'dap-mode.el')].flatMap((it) => ['--load', it]);
    const env = { ...process.env, HOME: home, LC_ALL: 'C.UTF-8', PATH: `${home}${path.delimiter}${process.env.PATH}` };
    const args = ['--batch', '--funcall', 'package-initialize', ...loads, file, String(line)];
    const { stdout } = await promisify(execFile)('emacs', args, { env, timeout: 150_000 });

    assert.match(stdout, new RegExp(`^stopped at Program.cs:${line} with .*total=20$`, 'm'));
    assert.match(stdout, new RegExp(`^stopped at Program.cs:${line + 1} with .*total=42$`, 'm'));
    assert.match(stdout, /^Größe 42$/m);
    assert.match(stdout, /exited with code 0/);
    assert.doesNotMatch(stdout, /unknown key/i);
  });
});
