// Holds the counts of a web app's dump to those of ClrMD, which is restored from NuGet. `SHARPSTEP_TEST_DUMP` names another dump.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debug, dotnet, skipOn, temporaryDirectory } from '../../support';
import { openDump } from '../../support/dumps';

const project = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Microsoft.Diagnostics.Runtime" Version="3.1.512801" /></ItemGroup>
</Project>`;

/** Each type's objects, their bytes, and how many of them a root leads to. It may look for no file but on this machine. */
const source = `using Microsoft.Diagnostics.Runtime;
using var target = DataTarget.LoadDump(args[0]);
target.FileLocator = null;
var heap = target.ClrVersions[0].CreateRuntime().Heap;
var waiting = new Stack<ClrObject>(heap.EnumerateRoots().Where(root => root.RootKind != ClrRootKind.FinalizerQueue).Select(root => root.Object));
var reached = new HashSet<ulong>();
while (waiting.TryPop(out var next))
    if (next.IsValid && reached.Add(next.Address))
        foreach (var referent in next.EnumerateReferences()) waiting.Push(referent);
foreach (var type in heap.EnumerateObjects().Where(each => !each.IsFree).GroupBy(each => each.Type!.Name))
    Console.WriteLine($"{type.Key}\\t{type.Count()}\\t{type.Sum(each => (long)(each.Size + 7) / 8 * 8)}\\t{type.Count(each => reached.Contains(each.Address))}");
`;

async function countedByClrMd(dump: string) {
  const folder = temporaryDirectory();
  fs.writeFileSync(path.join(folder, 'Count.csproj'), project);
  fs.writeFileSync(path.join(folder, 'Count.cs'), source);
  await dotnet(folder, 'build', '-o', 'out');
  const lines = (await dotnet(folder, path.join('out', 'Count.dll'), dump)).trim().split(/\r?\n/);
  return lines
    .map((line) => line.split('\t'))
    .map(([name, ...numbers]) => ({
      name,
      count: Number(numbers[0]),
      bytes: Number(numbers[1]),
      reached: Number(numbers[2]),
    }));
}

describe("the heap of a web app's dump", () => {
  it('has the objects that ClrMD finds, and roots lead to all that its roots do', async function () {
    skipOn(this, 'win32', 'minidumps are refused');
    const site = await compile('bench/Site', { aspNet: true });
    let dump = process.env.SHARPSTEP_TEST_DUMP;
    if (dump === undefined) {
      const { client } = await debug(site, { breakAt: 'handler' });
      ({ path: dump } = await client.request('sharpstep/saveDump', {
        path: path.join(temporaryDirectory(), 'site.dmp'),
      }));
    }
    const expected = await countedByClrMd(dump);
    const { client } = await openDump(dump, site);
    const { types, count, bytes } = await client.request('sharpstep/heap', {});
    const sum = (amounts: number[]): number => amounts.reduce((all, each) => all + each, 0);
    assert.deepEqual(
      { count, bytes },
      { count: sum(expected.map((each) => each.count)), bytes: sum(expected.map((each) => each.bytes)) },
    );

    // The two spell generic and nested types differently. Those are held to each other by their amounts alone.
    const amounts = new Set(expected.map((each) => `${each.count} ${each.bytes}`));
    const ours = new Map(types.map((type) => [type.name, type]));
    const alike = expected.filter(({ name }) => ours.has(name));
    assert.ok(alike.length > 300, `Only ${alike.length} types are spelled alike.`);
    const amountOf = ({ name, count, bytes }: { name: string; count: number; bytes: number }) =>
      `${name} ${count} ${bytes}`;
    assert.deepEqual(
      alike.map(({ name }) => amountOf(ours.get(name) ?? assert.fail())),
      alike.map(amountOf),
    );
    const unmatched = types.filter(
      (type) => !amounts.has(`${type.count} ${type.bytes}`) && !type.name.includes('<anonymous type>'),
    );
    assert.deepEqual(unmatched.map(amountOf), []);

    const commonest = alike.toSorted((left, right) => right.count - left.count).slice(0, 12);
    // ClrMD lacks some roots: the thread statics of .NET 9 and later, and under the server GC the handles of some processors.
    const slack = process.env.SHARPSTEP_TEST_DUMP === undefined ? 0.05 : 1;
    for (const { name, reached: least } of commonest) {
      const { count: all, unreachable } = await client.request('sharpstep/roots', { type: name, count: 1 });
      const more = all - unreachable - least;
      assert.ok(
        more >= 0 && more <= slack * all,
        `Roots lead to ${all - unreachable} of ${name}, and for ClrMD to ${least}.`,
      );
      if (more > 0) console.log(`      roots lead to ${more} more of the ${all} of ${name}`);
    }
    console.log(`      ${count} objects of ${types.length} types, ${bytes} bytes; ${alike.length} types by name`);
  });
});
