import type { MethodDef } from '../metadata/definitions';
import { decodeInstructions, type Instruction } from '../metadata/instructions';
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
