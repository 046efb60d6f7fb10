/** For a value's text after `name = `, where one such as `Count = 3` would read as a chain of assignments. */
export const braced = (text: string): string => (/^[\p{L}_][\p{L}\p{N}_]* [=>] /u.test(text) ? `{${text}}` : text);
