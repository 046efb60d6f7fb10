// What the engine knows of test frameworks, so that a failing test stops at its own line and no other test stops at all.
import type { MethodDef } from '../../metadata/definitions';
import type { Module } from '../../target/module';
import type { NamedType } from '../../target/types/type';

const assertions = [
  /^Xunit\.(Assert|Record)\b/,
  /^NUnit\.Framework\.(Assert|Constraints|Internal\.ExceptionHelper)\b/,
  /^Microsoft\.VisualStudio\.TestTools\.UnitTesting\.Assert\b/,
  /^(TUnit\.Assertions|FluentAssertions|AwesomeAssertions|Shouldly)\./,
];

const earlyEnds = [
  /^Xunit\.(Sdk\.)?SkipException$/,
  /^NUnit\.Framework\.(Success|Ignore|Inconclusive)Exception$/,
  /^Microsoft\.VisualStudio\.TestTools\.UnitTesting\.AssertInconclusiveException$/,
  /^TUnit\.Core\.Exceptions\.(Skip|Inconclusive)TestException$/,
];

const failures = [
  /^Xunit\.Sdk\.XunitException$/,
  /^NUnit\.Framework\.ResultStateException$/,
  /^Microsoft\.VisualStudio\.TestTools\.UnitTesting\.AssertFailedException$/,
  /^TUnit\.Assertions\.Exceptions\./,
  /^Shouldly\.ShouldAssertException$/,
  /^(Moq\.MockException|NSubstitute\.Exceptions\.SubstituteException|FakeItEasy\.ExpectationException)$/,
  /^Microsoft\.VisualStudio\.TestPlatform\.TestHost\.DebugAssertException$/,
];

const runners =
  /^(xunit\.(v3\.)?(core|execution|runner|mtp)|nunit\.(framework|engine)|NUnit3\.TestAdapter|MSTest\.Test|TUnit\.(Core|Engine)|testhost$)/;

const isAmong = (names: RegExp[], { fullName }: { fullName: string }): boolean =>
  names.some((name) => name.test(fullName));

/** Whether it catches on the test's behalf, as `Assert.Throws` does. If it dislikes what it gets, it throws again. */
export const expectsExceptions = (method: MethodDef): boolean => isAmong(assertions, method.owner);

/** Whether a framework throws it to end a test that has not failed, as `Assert.Pass` does. */
export const endsTestEarly = (type: NamedType): boolean => isAmong(earlyEnds, type);

export const isAssertionFailure = (type: NamedType): boolean =>
  [...type.lineage].some((base) => isAmong(failures, base));

/** TUnit compiles the code that calls a test, and catches for it, into the test's own assembly. */
export const isTestInvoker = (method: MethodDef): boolean => method.owner.fullName.startsWith('TUnit.Generated.');

/** Its frames lie under every test, some dozens of them. */
export const isTestRunner = (assemblyName: string): boolean => runners.test(assemblyName);

/** Libraries name their variants by a prefix, as in `SkippableFact` and `DataTestMethod`. */
const testAttributes = /(\.Test|\.TestCase|\.TestCaseSource|Fact|Theory|TestMethod)Attribute$/;

export const isTestMethod = ({ metadata }: Module, { token }: MethodDef): boolean =>
  metadata.attributes(token).some(({ typeName }) => testAttributes.test(typeName));
