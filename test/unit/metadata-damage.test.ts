import fc from 'fast-check';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { attempt } from '../../adapter/errors/failure';
import { inflate } from '../../adapter/metadata/inflate';
import { decodeInstructions } from '../../adapter/metadata/instructions';
import { readExactly } from '../../adapter/metadata/pe-headers';
import { PeImage } from '../../adapter/metadata/pe-image';
import { PortablePdb } from '../../adapter/metadata/portable-pdb';
import { decodeLocalsSignature, decodeTypeSignature, ElementType } from '../../adapter/metadata/signatures';
import { rowOf, Table, tokenOf, userStringTag } from '../../adapter/metadata/tokens';
import { runtimeDirectory } from '../support/dotnet';
import { compile } from '../support/fixtures';
import { assemblyFacts, lookUps } from '../support/metadata/assembly-facts';
import { bufferSource, methodTokens, openImage, pdbBeside } from '../support/metadata/oracle';
import { symbolFacts } from '../support/metadata/symbol-facts';

const runs = Number(process.env.SHARPSTEP_TEST_MUTATIONS ?? 1000);

const failure = (message: RegExp) => ({ name: 'Failure', message });

/** Anything but a Failure escapes `attempt`, and fails the property. */
function assertSurvivesDamage(original: Buffer, read: (bytes: Buffer) => unknown): void {
  const offset = fc.noBias(fc.nat(original.length - 1));
  const bytes = fc.array(fc.oneof(fc.nat(0xff), fc.constantFrom(0, 0x7f, 0x80, 0xff)), { minLength: 1, maxLength: 4 });
  const edits = fc.array(fc.tuple(offset, bytes), { minLength: 1, maxLength: 3 });
  const cut = fc.oneof({ arbitrary: fc.constant(original.length), weight: 19 }, offset);
  const outcomes = new Set<string>();
  const property = fc.property(edits, cut, (changes, length) => {
    const damaged = Buffer.from(original);
    for (const [at, values] of changes) Buffer.from(values).copy(damaged, at);
    outcomes.add(attempt(() => read(damaged.subarray(0, length))) ? 'answer' : 'failure');
  });
  fc.assert(property, { seed: 335, numRuns: runs });
  assert.deepEqual([...outcomes].sort(), ['answer', 'failure']);
}

function readWholeAssembly(bytes: Buffer): unknown {
  const image = new PeImage(bufferSource(bytes));
  const { metadata } = image;
  const tables = {
    typeRef: Table.TypeRef,
    memberRef: Table.MemberRef,
    typeSpec: Table.TypeSpec,
    methodSpec: Table.MethodSpec,
    userString: userStringTag,
  };
  for (const [kind, table] of Object.entries(tables)) {
    let row = 1;
    while (attempt(() => lookUps[kind](metadata, String(tokenOf(table, row))))) row++;
  }
  attempt(() => image.embeddedPdb());
  attempt(() => metadata.forwardedTo('System', 'Uri'));
  attempt(() => metadata.findType('Shop', 'Corners'));
  return [...assemblyFacts(image)];
}

describe('damaged metadata', () => {
  it('gives an answer or a failure wherever an assembly is damaged', async () => {
    const { dll } = await compile('MetadataCorners', { symbols: 'embedded' });
    assertSurvivesDamage(fs.readFileSync(dll), readWholeAssembly);
  });

  it('gives an answer or a failure wherever a PDB is damaged', async () => {
    const { dll } = await compile('MetadataCorners');
    const methods = methodTokens(openImage(dll).metadata);
    assertSurvivesDamage(pdbBeside(dll) ?? assert.fail(), (bytes) => [...symbolFacts(new PortablePdb(bytes), methods)]);
  });

  it('says so when a file is of another kind', () => {
    const native = openImage(path.join(runtimeDirectory, 'libSystem.Native.so'));
    assert.equal(native.isManaged, false);
    assert.throws(() => native.metadata, failure(/not a \.NET assembly/));
    assert.throws(() => new PortablePdb(Buffer.from('Microsoft C/C++ MSF 7.00\r\n')), failure(/not a Portable PDB/));
  });

  it('refuses a token of another table, or past the end of its own', async () => {
    const { metadata } = openImage((await compile('MetadataCorners')).dll);
    assert.throws(() => metadata.method(tokenOf(Table.Field, 1)), failure(/0x04000001 is not a row of the MethodDef/));
    assert.throws(() => metadata.typeDef(tokenOf(Table.TypeDef, 5000)), failure(/not a row/));
  });

  it('refuses a type that is nested in itself', async () => {
    const bytes = fs.readFileSync((await compile('MetadataCorners')).dll);
    const types = [...new PeImage(bufferSource(bytes)).metadata.typeDefs()].filter((type) => type.enclosing);
    const nestingRows = types.flatMap(({ token, enclosing }) => [rowOf(token), rowOf(enclosing?.token ?? token)]);
    const table = bytes.indexOf(Buffer.from(Uint16Array.from(nestingRows).buffer));
    bytes.writeUInt16LE(nestingRows[0], table + 2);
    const circular = new PeImage(bufferSource(bytes)).metadata.typeDef(types[0].token);
    assert.throws(() => circular.enclosing, failure(/nested in itself/));
  });

  it('refuses a signature that would overflow the stack', () => {
    assert.throws(() => decodeTypeSignature(Buffer.alloc(100_000, ElementType.pointer)), failure(/nests too deeply/));
  });

  it('refuses a count that the data cannot hold', () => {
    assert.throws(() => decodeLocalsSignature(Buffer.from('07dfffffff08', 'hex')), failure(/list is longer/));
    assert.throws(() => decodeInstructions(Buffer.from('45ffffffff', 'hex')), failure(/list is longer/));
  });

  it('never asks a source for a large range that it does not have', () => {
    const source = { read: (_: number, length: number) => (length > 1 ? assert.fail() : Buffer.alloc(0)) };
    assert.throws(() => readExactly(source, 0, 0xffffffff), failure(/cut short/));
  });

  it('unpacks no more than the size that was promised', () => {
    const compressed = deflateRawSync(Buffer.alloc(1_000_000));
    assert.throws(() => inflate(compressed, 100), failure(/does not unpack/));
    assert.throws(() => inflate(compressed, 0xffffffff), failure(/claims to hold/));
  });
});
