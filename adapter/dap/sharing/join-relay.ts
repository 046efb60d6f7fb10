import { attempt } from '../../errors/failure';
import { chooseProcess } from '../../launch/attach/process-list';
import { sharingAddressOf } from '../../launch/attach/shared-programs';
import { readAttachConfiguration } from '../../launch/configuration/read';
import { platform } from '../../platform';
import type { OtherAdapter } from '../relay';

/** The adapter that is debugging the process which these arguments of `attach` name, if it takes more clients. */
export function adapterToJoin(args: unknown): OtherAdapter | undefined {
  const program = attempt(() => chooseProcess(readAttachConfiguration(args, () => undefined)));
  const address = program && sharingAddressOf(program, platform.runtimes.debuggerPortOf(program));
  if (address === undefined || !platform.sharing.isOwn(address)) return undefined;
  const socket = process.getBuiltinModule('node:net').connect(address);
  return { kind: 'shared', input: socket, output: socket };
}
