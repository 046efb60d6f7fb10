// The names that the C# and Visual Basic compilers give to the locals, parameters and fields in which they keep the
// user's variables.

export interface Role {
  /**
   * A `receiver` is the `this` of the enclosing method. A `closure` holds further variables, and so does a `queryRow`,
   * the transparent identifier that one clause of a query passes to the next.
   */
  kind: 'variable' | 'receiver' | 'closure' | 'queryRow';
  /** Of a variable, as the source has it. */
  name: string;
  /**
   * Set where the name is in scope in only a part of the code. In a state machine, this is an index into the PDB's
   * hoisted scopes. In a closure, it marks a variable that one `case` of a switch declares.
   */
  scope?: number;
}

/** Nothing for the compiler's own temporaries. */
export function roleOf(compiled: string): Role | undefined {
  const [, hoisted, number] = /^<(.*)>[58]__(\d+)$/.exec(compiled) ?? [];
  if (hoisted !== undefined) return within(hoisted === '' ? 'CS$<>8__' : hoisted, Number(number) - 1);
  const [, resumable, index] = /^\$VB\$ResumableLocal_(.+)\$(\d+)$/.exec(compiled) ?? [];
  if (resumable !== undefined) return within(resumable, Number(index));
  const name = compiled.replace(/^\$VB\$(Non)?Local_/, '');
  if (name === '<>4__this' || name === '$VB$Me') return { kind: 'receiver', name };
  if (/^(CS\$<>8__|\$VB\$Closure_|_Closure\$__)/.test(name)) return { kind: 'closure', name };
  if (/^(<>h__TransparentIdentifier|\$VB\$It\d*$)/.test(name)) return { kind: 'queryRow', name };
  return /^(<|\$|(CS|VB)\$)/.test(name) ? undefined : { kind: 'variable', name };
}

function within(compiled: string, scope: number): Role | undefined {
  const role = roleOf(compiled);
  return role && { ...role, scope };
}

/** For a field of a query's row. */
export const roleInRow = (field: string): Role | undefined => roleOf(field.replace(/^\$|^<(.+)>i__Field$/, '$1'));

/** Visual Basic keeps a `Static` local in a field of its type, with the method's name and signature before its own. */
export const staticLocalName = (field: string): string | undefined =>
  /^\$STATIC\$[^$]+\$\w+\$([^$]+)$/.exec(field)?.[1];

/** A state machine's own fields. */
export const isStateField = (name: string): boolean => name === '<>1__state' || name === '$State';
export const isBuilderField = (name: string): boolean => name === '<>t__builder' || name === '$Builder';
export const isAwaiterField = (name: string): boolean => /^(<>u__|\$A\d)/.test(name);
