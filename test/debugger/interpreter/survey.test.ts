import assert from 'node:assert/strict';
import path from 'node:path';
import { hasAid, skipOn } from '../../support';
import { sdkDirectory } from '../../support/dotnet';
import { type Finding, prebuilt, survey, wrongOnes } from '../../support/survey';

const described = ({ member, shown, actual }: Finding): string => `${member} shows ${shown}, and is ${actual}`;

const lacksIcu = ({ isLazy, shown }: Finding): boolean =>
  !hasAid('icu') && isLazy && shown.includes('native code (Interop.Globalization.');

function assertMostlyShown(findings: Finding[], changedByLaterGetters: string[]): void {
  assert.deepEqual(wrongOnes(findings.filter(({ member }) => !changedByLaterGetters.includes(member))), []);
  const properties = findings.filter(({ kind }) => kind !== 'ToString');
  const shown = properties.filter(({ isLazy }) => !isLazy).length;
  const figure = `${shown} of ${properties.length} properties show without a click`;
  console.log(`      ${figure}`);
  assert.ok(shown / properties.length >= 0.85, figure);
}

describe('the getter interpreter', () => {
  for (const optimize of [false, true]) {
    it(`gives what the program computes, in a ${optimize ? 'release' : 'debug'} build`, async () => {
      const env = { LC_ALL: optimize ? 'fr_FR.UTF-8' : 'C' };
      const findings = await survey('interpreter/Language', { compile: { optimize }, launch: { env } });
      // Optimised generic code has no lines to go by.
      const mayBeLazy = optimize ? /Exception\.(TargetSite|StackTrace|ToString)/ : /Exception\.TargetSite/;
      const comparable = findings.filter((each) => !(each.isLazy && mayBeLazy.test(each.member)) && !lacksIcu(each));
      assert.ok(comparable.length > 100);
      assert.deepEqual(comparable.filter(({ shown, actual }) => shown !== actual).map(described), []);
    });
  }

  for (const [fixture, subject] of [
    ['Compiled', 'compiled expression trees'],
    ['Reflecting', 'reflection over methods'],
  ]) {
    it(`follows ${subject}`, async () => {
      const findings = await survey(`interpreter/${fixture}`, { compile: { aspNet: true } });
      assert.ok(findings.length > 10);
      assert.deepEqual(findings.filter(({ shown, actual }) => shown !== actual).map(described), []);
    });
  }

  it('shows no real number whose last digit is up to the processor', async () => {
    const shown = (await survey('interpreter/Floats')).filter(({ isLazy }) => !isLazy);
    assert.ok(shown.length > 50);
    assert.deepEqual(wrongOnes(shown), []);
  });

  it('shows at least 85% of the properties of real objects, and each as the program computes it', async () => {
    const references = prebuilt([path.join(sdkDirectory, 'Newtonsoft.Json.dll')]);
    const findings = await survey('interpreter/RealObjects', { compile: { aspNet: true, references } });
    assertMostlyShown(findings, ['DefaultHttpContext.Features']);
  });

  it('does as well on a second set, with a request in flight', async function () {
    skipOn(this, 'wine', 'it cannot make the elliptic-curve key of the fixture');
    const findings = await survey('interpreter/OtherObjects', { compile: { aspNet: true } });
    assertMostlyShown(findings, ['ThreadLocal`1.IsValueCreated']);
  });
});
