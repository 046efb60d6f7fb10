import { needsRuntime } from '../../../errors/interpreter';
import { Table, tableOf } from '../../../metadata/tokens';
import { addressBytes } from '../../../target/memory';
import { literal } from '../literals';
import type { Step } from '../routine';
import { longOf, Real, type Slot } from '../slots';
import { typeTest } from './idioms';
import type { Linkers, Site } from './site';

function pushing(slot: Slot): Step {
  return (activation) => activation.push(slot);
}

function numberAt({ instruction, suffixes: [type, value = 's'] }: Site): Slot {
  if (type === 'r4' || type === 'r8') return new Real(instruction.operand, type === 'r4');
  return instruction.wide ?? (value === 's' ? instruction.operand : value === 'm1' ? -1 : Number(value));
}

function loadString({ text }: Site): Step {
  return (activation) => activation.push(longOf(literal(activation.machine, text)));
}

/** The handle of a type holds its `RuntimeType`. That of a field serves only to find the data of an array literal. */
function loadToken(site: Site): Step {
  if (site.isOfType) {
    const { type } = site;
    return (
      typeTest(site) ?? ((activation) => activation.push(addressBytes(activation.machine.typeObjects.objectFor(type))))
    );
  }
  const field = tableOf(site.token) === Table.Field ? site.field : undefined;
  if (field?.definition.rva === undefined) throw needsRuntime('the handle of a member');
  return (activation) => activation.push(addressBytes(activation.machine.statics.addressOf(field)));
}

export const constants: Linkers = {
  ldc: (site) => pushing(numberAt(site)),
  ldnull: () => pushing(0n),
  sizeof: (site) => pushing(site.storage.size),
  ldstr: loadString,
  ldtoken: loadToken,
};
