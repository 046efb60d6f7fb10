import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { ByteSource } from '../../../adapter/metadata/pe-headers';
import type { Metadata } from '../../../adapter/metadata/metadata';
import { PeImage } from '../../../adapter/metadata/pe-image';
import { PortablePdb } from '../../../adapter/metadata/portable-pdb';
import type { Token } from '../../../adapter/metadata/tokens';
import { runtimeRoot } from '../dotnet';
import { compile } from '../fixtures';
import { temporaryDirectory } from '../paths';
import { assemblyFacts, lookUps } from './assembly-facts';
import { type Fact, formatFact } from './facts';
import { symbolFacts } from './symbol-facts';

/** How many facts of each kind were compared. */
export type Tally = Record<string, number>;

export function bufferSource(bytes: Buffer): ByteSource {
  return { read: (offset, length) => bytes.subarray(offset, offset + length) };
}

export function openImage(dll: string): PeImage {
  return new PeImage(bufferSource(fs.readFileSync(dll)));
}

export function pdbBeside(dll: string): Buffer | undefined {
  const pdb = dll.replace(/\.dll$/, '.pdb');
  return fs.existsSync(pdb) ? fs.readFileSync(pdb) : undefined;
}

export function methodTokens(metadata: Metadata): Token[] {
  return [...metadata.typeDefs()].flatMap((type) => type.methods.map(({ token }) => token));
}

/** Fails at the first fact that our readers and System.Reflection.Metadata state differently. */
export async function compareWithOracle(dlls: string[]): Promise<Tally> {
  const oracle = await compile('MetadataOracle', { optimize: true });
  const output = temporaryDirectory();
  await promisify(execFile)(path.join(runtimeRoot, 'dotnet'), [oracle.dll, output, ...dlls]);
  const tally: Tally = {};
  for (const [index, dll] of dlls.entries()) {
    const expected = fs
      .readFileSync(path.join(output, `${index}.txt`), 'utf8')
      .split('\n')
      .slice(0, -1);
    let line = 0;
    for (const fact of factsOf(dll, () => expected[line])) {
      const actual = formatFact(fact);
      if (actual !== expected[line]) assert.fail(`${dll}\n  ours:   ${actual}\n  theirs: ${expected[line]}`);
      tally[fact[0]] = (tally[fact[0]] ?? 0) + 1;
      line++;
    }
    assert.equal(expected[line], undefined, `${dll} has more than we read: ${expected[line]}`);
  }
  fs.rmSync(output, { recursive: true });
  return tally;
}

function* factsOf(dll: string, nextExpected: () => string | undefined): Iterable<Fact> {
  const image = openImage(dll);
  yield ['managed', image.isManaged];
  if (!image.isManaged) return;
  yield* assemblyFacts(image);
  for (;;) {
    const [kind, key] = (nextExpected() ?? '').split(' ', 2);
    if (!(kind in lookUps)) break;
    yield [kind, key, ...lookUps[kind](image.metadata, key)];
  }
  const symbols = pdbBeside(dll) ?? image.embeddedPdb();
  if (symbols) yield* symbolFacts(new PortablePdb(symbols), methodTokens(image.metadata));
}
