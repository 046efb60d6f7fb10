import type { Module } from '../../../target/module';
import { isLaidOut, lacksLayout } from '../../../target/types/private-fields';
import type { NamedType } from '../../../target/types/type';
import { isBaseLibrary } from '../attributes';
import { codeForms } from './code';
import { configurationForms } from './configuration';
import type { Form } from './form';
import { numberForms } from './numbers';
import { taskForms } from './tasks';
import { textForms } from './texts';
import { timeForms } from './times';
import { tupleForms } from './tuples';

const forms = new Map(
  Object.entries({
    ...numberForms,
    ...timeForms,
    ...textForms,
    ...tupleForms,
    ...taskForms,
    ...codeForms,
    ...configurationForms,
  }),
);

/** That of the type, or of its nearest base that has one. None where the fields are not those that the form reads. */
export function formOf({ lineage }: NamedType): Form | undefined {
  const owner = lineage.find(({ fullName }) => forms.has(fullName));
  return owner && !lacksLayout(owner) ? forms.get(owner.fullName) : undefined;
}

/** Whether built-in displays override this module's attributes and members. */
export const isWellKnown = (owner: NamedType, module: Module = owner.module): boolean =>
  isBaseLibrary(module) || (module === owner.module && (forms.has(owner.fullName) || isLaidOut(owner)));
