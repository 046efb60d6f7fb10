import path from 'node:path';
import type { z } from 'zod';
import type { Configuration } from '../../client/protocol';
import { findTarget } from '../../client/target';
import { needsOneOf } from '../../errors/mcp';
import type { Plan } from '../session';
import type { surroundings } from './parameters';

interface LaunchParameters extends z.output<z.ZodObject<typeof surroundings>> {
  program?: string;
  projectPath?: string;
  launchKeys?: Configuration;
}

/** Whichever of `program` and `projectPath` is given, the file itself tells whether it needs a build. */
export function launchPlan(
  { program, projectPath, args, env, cwd, launchKeys: others }: LaunchParameters,
  keys: Configuration,
): Omit<Plan, 'breakpoints' | 'exceptions'> {
  const name = program ?? projectPath;
  if (name === undefined || (program !== undefined && projectPath !== undefined)) {
    throw needsOneOf('program', 'projectPath');
  }
  const target = findTarget(name);
  const given = Object.entries({ ...target.launchKeys, args, env, cwd: cwd && path.resolve(cwd), ...keys });
  return {
    request: 'launch',
    name: path.basename(path.resolve(name)),
    sourceFolders: target.sourceFolders,
    configuration: { ...others, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) },
  };
}
