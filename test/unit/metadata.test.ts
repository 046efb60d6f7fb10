import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { readPeHeaders } from '../../adapter/metadata/pe-headers';
import { PeImage } from '../../adapter/metadata/pe-image';
import { PortablePdb } from '../../adapter/metadata/portable-pdb';
import { Table, tokenOf } from '../../adapter/metadata/tokens';
import { runtimeDirectory } from '../support/dotnet';
import { compile } from '../support/fixtures';
import { assemblyFacts } from '../support/metadata/assembly-facts';
import { formatFact } from '../support/metadata/facts';
import { bufferSource, openImage } from '../support/metadata/oracle';

const coreLibrary = path.join(runtimeDirectory, 'System.Private.CoreLib.dll');

/** As a loader lays a file out: each section at its virtual address. */
function mapIntoMemory(file: Buffer): Buffer {
  const { sections } = readPeHeaders(bufferSource(file)) ?? assert.fail();
  const memory = Buffer.alloc(Math.max(...sections.map(({ rva, virtualSize }) => rva + virtualSize)));
  file.copy(memory, 0, 0, sections[0].fileOffset);
  for (const { rva, fileOffset, fileSize } of sections) file.copy(memory, rva, fileOffset, fileOffset + fileSize);
  return memory;
}

describe('reading an assembly', () => {
  let file: Buffer;
  let image: PeImage;
  let pdb: PortablePdb;
  const methodNamed = (name: string) => image.metadata.methodsNamed(name)[0];
  const corners = () => image.metadata.findType('Shop', 'Corners') ?? assert.fail();

  before(async () => {
    file = fs.readFileSync((await compile('MetadataCorners', { symbols: 'embedded' })).dll);
    image = new PeImage(bufferSource(file));
    pdb = new PortablePdb(image.embeddedPdb() ?? assert.fail());
  });

  it('finds a top-level type by its exact name, and not a nested one', () => {
    const { metadata } = openImage(coreLibrary);
    assert.equal(
      metadata.findType('System.Collections.Generic', 'List`1')?.fullName,
      'System.Collections.Generic.List`1',
    );
    assert.equal(metadata.findType('System', 'List`1'), undefined);
    assert.equal(metadata.findType('System', 'Strin'), undefined);
    assert.equal(metadata.findType('', 'Enumerator'), undefined);
  });

  it('finds methods by name, as the same objects that their types list', () => {
    assert.deepEqual(
      image.metadata.methodsNamed('MoveNext').map(({ owner }) => owner.enclosing?.name),
      ['Corners', 'Corners'],
    );
    assert.ok(corners().methods.includes(methodNamed('Größe')));
  });

  it('finds an attribute by its name', () => {
    const { token } = corners();
    assert.deepEqual(image.metadata.attribute(token, 'Shop.DefaultAttribute`1')?.arguments, [-2, [3, 4]]);
    assert.equal(image.metadata.attribute(token, 'System.ObsoleteAttribute'), undefined);
  });

  it("declines an attribute whose enum is another assembly's and wider than an int", () => {
    const label = image.metadata.attribute(methodNamed('Main').token, 'Shop.LabelAttribute');
    assert.throws(() => label?.named, { name: 'Failure', message: /\[Shop\.LabelAttribute\] cannot be read/ });
  });

  it("reads the data at a field's address", () => {
    const field = image.metadata.findType('', '<PrivateImplementationDetails>')?.fields[0];
    assert.deepEqual([...image.bytesAt(field?.rva ?? assert.fail(), 5)], [1, 2, 3, 5, 8]);
  });

  it('reads the same from a mapped image as from the file', () => {
    const mapped = new PeImage(bufferSource(mapIntoMemory(file)), 'mapped');
    assert.deepEqual([...assemblyFacts(mapped)].map(formatFact), [...assemblyFacts(image)].map(formatFact));
    assert.deepEqual(mapped.embeddedPdb(), image.embeddedPdb());
  });

  it('identifies the core library and its symbols from a few headers', () => {
    const whole = bufferSource(fs.readFileSync(coreLibrary));
    let bytesRead = 0;
    const counted = new PeImage({
      read(offset, length) {
        bytesRead += length;
        return whole.read(offset, length);
      },
    });
    assert.ok(counted.isManaged && counted.codeView?.isPortable);
    assert.ok(bytesRead < 2048, `${bytesRead} bytes were read`);
  });

  it('gives what it takes to match symbols to their assembly', () => {
    assert.deepEqual(pdb.id, image.codeView?.pdbId);
    const withoutId = (image.embeddedPdb() ?? assert.fail()).fill(0, pdb.idOffset, pdb.idOffset + pdb.id.length);
    assert.deepEqual(image.pdbChecksums, [
      { algorithm: 'SHA256', checksum: createHash('sha256').update(withoutId).digest() },
    ]);
  });

  it('lists a method under the file that a #line directive names', () => {
    const template = pdb.documents.find((document) => document.path.endsWith('Template.razor')) ?? assert.fail();
    const moveNext =
      image.metadata.methodsNamed('MoveNext').find(({ owner }) => owner.name.includes('Guarded'))?.token ??
      assert.fail();
    assert.deepEqual(pdb.methodsIn(template), [moveNext]);
    assert.equal(pdb.sequencePoints(moveNext).find(({ document }) => document === template)?.line, 70000);
  });

  it('has no symbols for a method that the PDB does not know', () => {
    const unknown = tokenOf(Table.MethodDef, 5000);
    assert.deepEqual([pdb.sequencePoints(unknown), pdb.scopes(unknown), pdb.asyncInfo(unknown)], [[], [], undefined]);
  });
});
