// Installs Sharpstep as its users do. `npm run test:packages` runs this: it is too slow for `npm test`, and needs a registry.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { compile, repositoryRoot, temporaryDirectory } from '../support';
import { folderWith } from '../support/launching';
import { LanguageClient } from '../support/language-client';

// What npm sets for a script would make the commands here act on the checkout.
const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_(local_)?prefix|package_|lifecycle_)/.test(name)),
);

async function run(cwd: string, [command, ...args]: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env: { ...userEnvironment, ...env } })).stdout;
}

const pack = [process.execPath, path.join('scripts', 'package.mjs')];

/** An environment in which each build tool fails. */
function withoutCompiler(): NodeJS.ProcessEnv {
  const folder = temporaryDirectory();
  for (const tool of ['cc', 'c++', 'gcc', 'g++', 'clang', 'clang++', 'cmake', 'make', 'python3']) {
    fs.writeFileSync(path.join(folder, tool), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
  }
  return { PATH: `${folder}${path.delimiter}${process.env.PATH}` };
}

async function assertTraces(command: string): Promise<void> {
  const basket = await compile('trace/Basket');
  const { path: file, line } = basket.marker('refuse');
  const args = [
    'trace',
    basket.dll,
    '--at',
    `${file}:${line}`,
    '--print',
    'new[] { price }.Sum(it => it * 2)',
    '--json',
  ];
  const failure = await run(temporaryDirectory(), [command, ...args]).catch((error) => error);
  assert.equal(failure.code, 7, failure.stderr);
  assert.match(failure.stdout, /"6".*\n.*"8"/);
}

describe('the tarball', function () {
  this.timeout(600_000);
  let prefix: string;
  const command = () => path.join(prefix, 'bin', 'sharpstep');
  const installed = (...parts: string[]) => path.join(prefix, 'lib', 'node_modules', 'sharpstep', ...parts);

  before('is packed, and installed with no compiler and no network', async () => {
    const folder = temporaryDirectory();
    const tarball = path.join(folder, 'sharpstep.tgz');
    await run(repositoryRoot, [...pack, tarball]);
    prefix = path.join(folder, 'a prefix');
    await run(folder, ['npm', 'install', '--global', '--offline', '--prefix', prefix, tarball], withoutCompiler());
  });

  it('traces a program', () => assertTraces(command()));

  it('passes its own doctor', async () => {
    assert.match(await run(prefix, [command(), 'doctor'], withoutCompiler()), /^ok +Debugging/m);
  });

  it('parses C#', async () => {
    const server = new LanguageClient(installed('dist', 'sharpstep.js'));
    const lenses = await server.lenses(await server.open('Greet();')).finally(() => server.end());
    assert.equal(lenses.length, 2);
  });

  it('carries the licences of what it bundles', () => {
    const notices = fs.readFileSync(installed('dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['commander', 'tree-sitter-c-sharp', 'node-addon-api', 'Microsoft.CodeAnalysis.CSharp'])
      assert.ok(notices.includes(`\n${name} `));
  });
});

describe('a git URL', function () {
  this.timeout(1_200_000);

  it('installs the last commit, which traces a program', async () => {
    const project = folderWith({ 'package.json': '{}' });
    const url = `git+${pathToFileURL(repositoryRoot).href}`;
    await run(project, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', url]);
    await assertTraces(path.join(project, 'node_modules', '.bin', 'sharpstep'));
  });
});
