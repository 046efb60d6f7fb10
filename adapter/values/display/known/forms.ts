import type { NamedType } from '../../../target/types/type';
import { codeForms } from './code';
import type { Form } from './form';
import { numberForms } from './numbers';
import { taskForms } from './tasks';
import { textForms } from './texts';
import { timeForms } from './times';
import { tupleForms } from './tuples';

const forms = new Map(
  Object.entries({ ...numberForms, ...timeForms, ...textForms, ...tupleForms, ...taskForms, ...codeForms }),
);

/** That of the type, or of its nearest base that has one. */
export const formOf = (type: NamedType): Form | undefined =>
  type.lineage.map(({ fullName }) => forms.get(fullName)).find(Boolean);
