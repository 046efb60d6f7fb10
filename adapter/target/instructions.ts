import type { IlRange } from '../cordebug/stepper';
import type { MethodDef } from '../metadata/definitions';
import { decodeInstructions, type Instruction } from '../metadata/instructions';
import type { ExceptionHandler } from '../metadata/method-body';
import { firstWhere } from '../metadata/search';
import type { Module } from './module';

const decoded = new WeakMap<MethodDef, Instruction[]>();

export function instructionsOf(module: Module, method: MethodDef): Instruction[] {
  let instructions = decoded.get(method);
  if (!instructions) {
    const body = module.image.methodBody(method);
    decoded.set(method, (instructions = body ? decodeInstructions(body.il) : []));
  }
  return instructions;
}

/** Those that start in this range. */
export function instructionsIn(module: Module, method: MethodDef, { start, end }: IlRange): Instruction[] {
  const all = instructionsOf(module, method);
  const indexAt = (offset: number): number => firstWhere(all.length, (index) => (all[index]?.offset ?? 0) >= offset);
  return all.slice(indexAt(start), indexAt(end));
}

/** The method's exception clauses, innermost first. */
export const handlersOf = (module: Module, method: MethodDef): readonly ExceptionHandler[] =>
  module.image.methodBody(method)?.handlers ?? [];
