import type { TargetFramework } from '../projects/frameworks';

/** A test as its runner reports it. */
export interface RunnerTest {
  /** The runner's own. Rows that it cannot tell apart have the same. */
  id: string;
  /** As `dotnet test --list-tests` shows it, with the arguments of a data row. */
  name: string;
  /** What a filter knows as `FullyQualifiedName`, where the runner tells it. */
  fullyQualifiedName?: string;
  /** The runner was made to put the class before the name, which it does not by itself. */
  isNameFull?: boolean;
  /** A line of its method. */
  location?: { path: string; line: number };
}

/** A test with what its assembly and symbols say of it. */
export interface TestCase extends Omit<RunnerTest, 'isNameFull'> {
  /** The class that it runs in, without arguments or type arguments: `Shop.CartTests+Empty`. */
  className?: string;
  method?: string;
  /** The base class that declares the method, if it is inherited. */
  declaringClass?: string;
  /** The class's name with its arguments, where NUnit makes it more than once. */
  fixture?: string;
  /** From the first line of its method's code to the last. */
  location?: { path: string; line: number; endLine?: number };
}

/** One target framework of a built test project. */
export interface TestAssembly {
  targetFramework: string;
  /** All that the project has. */
  targetFrameworks: TargetFramework[];
  path: string;
  modifiedMs: number;
}

/** The response to `sharpstep/tests`. It has either `tests` or `problem`. */
export interface TestList extends TestAssembly {
  tests?: TestCase[];
  /** Why the runner could not list them. */
  problem?: string;
  /** False for a project that has no runner, and that `dotnet test` passes over. */
  isTestProject?: false;
}

/** The body of `sharpstep/testPlan`. It has tests only if the launch has listed them. */
export interface TestPlan extends TestList {
  /** The ids of those that are to run. */
  chosen?: string[];
  /** The runner prints what it captures of a test's output, so that comes both as `output` events and in the result. */
  echoesOutput: boolean;
}
