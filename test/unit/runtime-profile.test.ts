import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { majorVersionIn } from '../../adapter/platform/linux/runtime-version';
import { knownVersions } from '../../adapter/runtime/assumption';
import { Contracts } from '../../adapter/runtime/contracts';
import { RuntimeProfile } from '../../adapter/runtime/profile';
import { temporaryDirectory } from '../support';

const newest = Math.max(...knownVersions);

function profileOf(version: number, types: object, contract: number | string = 'c1'): RuntimeProfile {
  const json = JSON.stringify({ types, contracts: { RuntimeTypeSystem: contract } });
  return new RuntimeProfile(version, () => new Contracts(json, () => 0), {});
}

describe('a layout that the runtime describes', () => {
  const same = { MethodTable: { EEClassOrCanonMT: 40 }, EEClass: { MethodTable: [16, 'pointer'] } };
  const moved = { ...same, MethodTable: { EEClassOrCanonMT: 48 } };
  const cases: [what: string, profile: RuntimeProfile, isAssumed: boolean][] = [
    ['a known runtime agrees', profileOf(newest, same), true],
    ['a known runtime leaves it unsaid', profileOf(newest, {}), true],
    ['a known runtime has moved a field', profileOf(newest, moved), false],
    ['a newer runtime agrees', profileOf(newest + 1, same), true],
    ['a newer runtime leaves it unsaid', profileOf(newest + 1, {}), false],
    ['a newer runtime has moved a field', profileOf(newest + 1, moved), false],
    ['a newer runtime has other rules for it', profileOf(newest + 1, same, 'c2'), false],
    ['a runtime tells neither it nor its version', profileOf(NaN, {}), false],
  ];
  for (const [what, profile, isAssumed] of cases) {
    it(`is ${isAssumed ? '' : 'not '}assumed where ${what}`, () =>
      assert.equal(profile.assumes('methodTables'), isAssumed));
  }
});

describe("a runtime's version", () => {
  const cases: [stated: string, folder: string, version: number][] = [
    ['9.0.25.1', '8.0.1', 9],
    ['N/A', '8.0.1', 8],
    ['42.42.42.42424', '10.0.0-dev', 10],
    ['N/A', 'publish', NaN],
  ];
  for (const [stated, folder, version] of cases) {
    it(`is ${version} where its library says ${stated} in the folder ${folder}`, () => {
      const libraryFolder = path.join(temporaryDirectory(), folder);
      fs.mkdirSync(libraryFolder);
      fs.writeFileSync(path.join(libraryFolder, 'libmscordbi.so'), `@(#)Version ${stated} @Commit`);
      assert.equal(majorVersionIn(libraryFolder), version);
    });
  }
});
