/**
 * On x64 a func-eval puts the address of a struct of these sizes into its list of arguments. The code that makes the
 * call takes whatever fits in a word for the struct itself, on every system.
 */
export const isMispassedByFuncEval = (size: number): boolean => [3, 5, 6, 7].includes(size);
