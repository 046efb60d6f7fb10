import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { runtimeDirectory } from '../support/dotnet';
import { compile } from '../support/fixtures';
import { compareWithOracle, type Tally } from '../support/metadata/oracle';
import { restoreSymbolPackages } from '../support/metadata/symbol-packages';

/** SHARPSTEP_TEST_ALL_ASSEMBLIES=1 takes the whole framework in place of a sample. */
function frameworkDlls(): string[] {
  const always = ['System.Private.CoreLib.dll', 'System.Runtime.dll', 'Microsoft.VisualBasic.Core.dll'];
  const stride = process.env.SHARPSTEP_TEST_ALL_ASSEMBLIES ? 1 : 6;
  return fs
    .readdirSync(runtimeDirectory)
    .filter((name) => name.endsWith('.dll'))
    .filter((name, index) => always.includes(name) || index % stride === 0)
    .map((name) => path.join(runtimeDirectory, name));
}

function assertCovers(tally: Tally, kinds: string[]): void {
  assert.deepEqual(
    kinds.filter((kind) => !tally[kind]),
    [],
    'No fact of these kinds was compared.',
  );
}

describe('the metadata readers agree with System.Reflection.Metadata', () => {
  it("on the framework's assemblies", async () => {
    const dlls = frameworkDlls();
    const tally = await compareWithOracle(dlls);
    assert.equal(tally.module, dlls.length);
    assertCovers(tally, ['type', 'field', 'method', 'parameter', 'property', 'attribute', 'body', 'handler']);
    assertCovers(tally, ['typeRef', 'memberRef', 'typeSpec', 'methodSpec', 'userString', 'forwarder']);
  });

  it('on C# and F# packages and the symbols that they ship', async () => {
    const dlls = await restoreSymbolPackages();
    const tally = await compareWithOracle(dlls);
    assert.equal(tally.pdb, dlls.length);
    assertCovers(tally, ['document', 'sequencePoint', 'scope', 'variable', 'localConstant', 'await', 'hoistedScope']);
    assertCovers(tally, ['sourceLink', 'embeddedSource', 'pdbChecksum']);
  });

  it('on the rare corners of C#, in a debug build and an optimised one', async () => {
    const debug = await compile('MetadataCorners');
    const optimised = await compile('MetadataCorners', {
      optimize: true,
      symbols: 'embedded',
      extraArguments: ['/platform:x64'],
    });
    const tally = await compareWithOracle([debug.dll, optimised.dll]);
    assert.equal(tally.pdb, 2);
    assertCovers(tally, ['localConstant', 'declinedAttribute', 'async']);
  });
});
