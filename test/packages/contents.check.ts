// What each platform's two packages hold. `npm run test:packages` runs this.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { repositoryRoot, temporaryDirectory } from '../support';
import { skip } from '../support/platforms';

const glibc = /^(libc|libm|libgcc_s|ld-linux-[\w-]+)\.so/;
const linux = { launcher: 'launcher', gate: 'sharpstep-gate.so', imports: /NEEDED +(\S+)/g, allowed: glibc };

/** `machine` is what the PE header of a precompiled assembly states. On Linux .NET mixes 0x7b79 into that. */
const platforms = [
  { ...linux, target: 'linux-x64', tools: 'x86_64-linux-gnu', format: 'elf64-x86-64', machine: 0x8664 ^ 0x7b79 },
  {
    ...linux,
    target: 'linux-arm64',
    tools: 'aarch64-linux-gnu',
    format: 'elf64-littleaarch64',
    machine: 0xaa64 ^ 0x7b79,
  },
  {
    target: 'win32-x64',
    tools: 'x86_64-w64-mingw32',
    format: 'pei-x86-64',
    machine: 0x8664,
    launcher: 'launcher.exe',
    gate: 'sharpstep-gate.dll',
    imports: /DLL Name: (\S+)/g,
    // Those of Windows itself. An addon that imported from node.exe would not load in VS Code's executable.
    allowed: /^(kernel32|msvcrt|advapi32|ntdll|ws2_32|iphlpapi|psapi|shell32|user32)\.dll$/i,
  },
];

const output = (command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd: repositoryRoot, encoding: 'utf8', maxBuffer: 2 ** 26 });

for (const { target, tools, format, machine, launcher, gate, imports, allowed } of platforms) {
  describe(`the packages for ${target}`, function () {
    this.timeout(600_000);
    let folder: string;
    const packed = (...parts: string[]) => path.join(folder, 'package', ...parts);

    before(function () {
      if (!process.env.CI && spawnSync(`${tools}-g++`, ['--version']).error) skip(this, `needs ${tools}-g++`);
      folder = temporaryDirectory();
      const [vsix, tarball] = ['a.vsix', 'a.tgz'].map((name) => path.join(folder, name));
      output(process.execPath, 'scripts/package.mjs', '--target', target, vsix, tarball);
      output('tar', '--extract', '--file', tarball, '--directory', folder);
    });

    it("hold no other platform's parts", () => {
      for (const part of ['native', 'roslyn']) assert.deepEqual(fs.readdirSync(packed('dist', part)), [target]);
      const { os, cpu, scripts } = JSON.parse(fs.readFileSync(packed('package.json'), 'utf8'));
      assert.deepEqual([`${os}-${cpu}`, scripts], [target, undefined]);

      // A zip file has its names uncompressed.
      const names = fs.readFileSync(path.join(folder, 'a.vsix'), 'latin1').match(/dist\/(native|roslyn)\/[\w-]+\//g);
      assert.deepEqual([...new Set(names)].sort(), [`dist/native/${target}/`, `dist/roslyn/${target}/`]);
    });

    it('hold a C# compiler that is precompiled for it', () => {
      const image = fs.readFileSync(packed('dist', 'roslyn', target, 'Microsoft.CodeAnalysis.CSharp.dll'));
      assert.equal(image.readUInt16LE(image.readUInt32LE(0x3c) + 4), machine);
    });

    for (const part of ['sharpstep.node', launcher, gate]) {
      it(`hold a ${part} that needs no more of the system than the manual says`, () => {
        const headers = output(`${tools}-objdump`, '--private-headers', packed('dist', 'native', target, part));
        const all = (pattern: RegExp) => [...headers.matchAll(pattern)].map(([, found]) => found);
        assert.deepEqual(all(/file format (\S+)/g), [format]);
        assert.ok(all(imports).length > 0);
        assert.deepEqual(
          all(imports).filter((library) => !allowed.test(library)),
          [],
        );
        if (allowed !== glibc) return;

        const stated = /glibc 2\.(\d+) or later/.exec(fs.readFileSync(packed('docs', 'installing.md'), 'utf8'))?.[1];
        const needed = Math.max(...all(/GLIBC_2\.(\d+)/g).map(Number));
        assert.ok(needed > 0 && needed <= Number(stated), `It needs glibc 2.${needed}. Pack on an older system.`);
      });
    }
  });
}
