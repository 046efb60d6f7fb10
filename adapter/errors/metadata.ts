import { Failure } from './failure';

/** `flaw` completes "it is damaged:", as in "a signature nests too deeply". */
export function damagedMetadata(flaw: string, cause?: unknown): Failure {
  return new Failure('environment', `An assembly or its symbols are damaged: ${flaw}. Rebuild or restore the file.`, {
    cause,
  });
}

export function notAnAssembly(): Failure {
  return new Failure('environment', 'The file is not a .NET assembly. Name a dll that a .NET compiler built.');
}

export function notPortablePdb(): Failure {
  return new Failure(
    'environment',
    'The symbol file is not a Portable PDB. Build with <DebugType>portable</DebugType> or <DebugType>embedded</DebugType>.',
  );
}

export function undecodableAttribute(typeName: string, cause?: unknown): Failure {
  return new Failure(
    'environment',
    `The arguments of [${typeName}] cannot be read: they are damaged, or hold an enum of another assembly that is not based on int.`,
    { cause },
  );
}
