import { invalidCode, needsRuntime } from '../../../errors/interpreter';
import type { Target } from '../../../target/target';
import type { Code, Routine, Step } from '../routine';
import { arithmetic } from './arithmetic';
import { arrays } from './arrays';
import { calls } from './calls';
import { comparisons } from './comparisons';
import { constants } from './constants';
import { control } from './control';
import { conversions } from './conversions';
import { fields } from './fields';
import { objects } from './objects';
import { pointers } from './pointers';
import { type Linkers, Site } from './site';
import { variables } from './variables';

const linkers: Linkers = {
  ...arithmetic,
  ...arrays,
  ...calls,
  ...comparisons,
  ...constants,
  ...control,
  ...conversions,
  ...fields,
  ...objects,
  ...pointers,
  ...variables,
};

export function link(target: Target, routine: Routine, code: Code, index: number): Step {
  const instruction = code.instructions[index];
  if (!instruction) throw invalidCode();
  const linker = linkers[instruction.name.split('.')[0] ?? ''];
  if (!linker) throw needsRuntime(`the instruction ${instruction.name}`);
  return linker(new Site(target, routine, code, index, instruction));
}
