import type { MethodDef } from '../metadata/definitions';
import { decodeInstructions, type Instruction } from '../metadata/instructions';
import type { ExceptionHandler } from '../metadata/method-body';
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

/** The method's exception clauses, innermost first. */
export const handlersOf = (module: Module, method: MethodDef): readonly ExceptionHandler[] =>
  module.image.methodBody(method)?.handlers ?? [];
