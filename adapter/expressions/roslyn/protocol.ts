// What passes between the adapter and the helper process. adapter/roslyn is the other side; bytes go as base64.
import type { AsyncInfo, IlRange, SequencePoint } from '../../metadata/portable-pdb';
import type { Token } from '../../metadata/tokens';
import type { TupleNames } from '../../values/tuple-names';

/** One that the program has loaded: a file, or metadata under an `id`, which is sent only the first time. */
export interface LoadedAssembly {
  name: string;
  path?: string;
  id?: string;
  metadata?: string;
}

export type TypeDescription =
  /** `args` include those of the types around it. `elements` are a tuple's names. */
  | { kind: 'named'; assembly: string; token: Token; args: TypeDescription[]; elements?: TupleNames['elements'] }
  | { kind: 'array'; args: [element: TypeDescription]; rank: number }
  | { kind: 'pointer'; args: [target: TypeDescription] }
  /** The parameters and then the result. `convention` is as in the header of a signature. */
  | { kind: 'functionPointer'; args: TypeDescription[]; refs: boolean[]; convention: number }
  | { kind: 'dynamic' }
  /** A type parameter, or a type of an assembly that is not loaded. */
  | { kind: 'unresolved'; name: string };

export interface VariableDescription {
  /** Beside the user's names there are `this`, and a `__closureN` for each closure that a local function may need. */
  name: string;
  type: TypeDescription;
  /** For a constant, its value in C#. */
  constant?: string;
  isReadOnly?: boolean;
}

/** What names mean at a frame. The tokens are those of the assembly `home`. */
export interface FrameNames {
  home: string;
  containingType: Token;
  /** The compiled method and its type, which have all the type parameters. */
  owner: Token;
  method: Token;
  /** The member in whose source the code was written, as metadata names it. */
  member: string;
  /** The source file, for its `file` types. */
  file: string | undefined;
  imports: { alias?: string; namespace?: string; type?: TypeDescription }[];
  /** By the name of an assembly, for those that are referenced with an extern alias. `global` may be one of them. */
  aliases: Record<string, readonly string[]>;
  variables: VariableDescription[];
}

export interface FrameDescription extends FrameNames {
  assemblies: LoadedAssembly[];
  /** Where those are that have not been loaded yet, the likeliest first. */
  folders: string[];
}

export interface CompileRequest {
  frame: FrameDescription;
  text: string;
  /** The text may have statements, and the variables that it declares are to last. */
  isConsole: boolean;
  /** What the value is to be converted to. */
  target?: TypeDescription;
  /** The answers so far: a value's runtime type and its supertypes, none for null, or null where it cannot be read. */
  runtimeTypes: Record<string, TypeDescription[] | null>;
  /** The generic functions of earlier lines that the text may need, as they were typed. */
  functions: Record<string, string>;
  wantsResident: boolean;
}

/** The text uses members that these expressions' static types lack. */
export interface RuntimeTypeQuestions {
  receivers: string[];
}

export interface CompileResult {
  image: string;
  /** Those that the code must be given, in order. */
  variables: string[];
  /** Nothing if the code gives no value. For a span, the value comes as an array, and `span` is its type's name. */
  result?: { tupleNames?: TupleNames; span?: string };
  /** If the text is one expression that assigns nothing. After a primary one, a dot needs no parentheses. */
  expression?: { text: string; isPrimary: boolean };
  /** Whether it has an assignment, `++` or `--`, or passes a variable by `ref` or `out`. */
  assigns: boolean;
  declarations: { name: string; tupleNames?: TupleNames; isConstant: boolean; isDynamic: boolean }[];
  /** The generic functions that it declares, which last as text. */
  functions: Record<string, string>;
  /** Those of `variables` that a lambda or a function may use after the line is over. */
  captured: string[];
  /** The assembly that the program needs once, to run the others. */
  resident?: string;
}

export interface Completion {
  label: string;
  kind: 'variable' | 'function' | 'method' | 'property' | 'field' | 'class' | 'interface' | 'enum' | 'module';
  /** Its type. */
  detail?: string;
}

export interface DecompileRequest {
  mvid: string;
  path?: string;
  /** In place of a file. It is sent only the first time. */
  image?: string;
  /** Whether the image's sections lie where the loader puts them. */
  isMapped?: boolean;
  /** Whether the JIT optimizes it, and so maps fewer IL offsets. */
  isOptimized: boolean;
  /** Where the assemblies are that it refers to, the likeliest first. */
  folders: string[];
  /** One that is not nested. */
  type: Token;
}

/** For an async method or an iterator, it is the state machine's `MoveNext`. */
export interface DecompiledMethod {
  token: Token;
  points: Omit<SequencePoint, 'document'>[];
  /** What the text calls a slot, or a field of the state machine, over a range of the code. */
  locals: ({ name: string; slot?: number; field?: string } & IlRange)[];
  async?: Pick<AsyncInfo, 'awaits'>;
}

/** Each kind of request. Program.cs has a handler for each. */
export interface Requests {
  warmUp: { body: object; result: object };
  compile: { body: CompileRequest; result: CompileResult | RuntimeTypeQuestions };
  /** `text` is all that comes before the name. */
  complete: { body: { frame: FrameDescription; text: string }; result: Completion[] };
  warmUpDecompiler: { body: object; result: object };
  decompile: { body: DecompileRequest; result: { text: string; usings: string[]; methods: DecompiledMethod[] } };
}

export interface Response {
  id: number;
  result?: unknown;
  /** For the user to read. */
  refusal?: string;
  /** A bug of the helper's. */
  fault?: string;
}
