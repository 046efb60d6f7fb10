import type { Assumptions, Finding } from '../../client/protocol';

const headings = { native: 'runtime', managed: 'library', workaround: 'workarounds' };
const width = 96;

function wrapped(heading: string, names: string[]): string {
  const lines = [`  ${heading}:`];
  for (const word of names.join(', ').split(' ')) {
    const last = lines.pop() ?? '';
    lines.push(...(last.length + word.length < width ? [`${last} ${word}`] : [last, `    ${word}`]));
  }
  return lines.join('\n');
}

/** The assumptions in force on one runtime, and a warning for each that it needs but fails. */
export function findingsOn(version: string, { assumptions }: Assumptions): Finding[] {
  const subject = 'Assumed';
  const lists = Object.entries(headings).flatMap(([kind, heading]) => {
    const names = assumptions.filter((each) => each.kind === kind && each.state === 'in force').map(({ name }) => name);
    return names.length > 0 ? wrapped(heading, names) : [];
  });
  // Nothing is wrong with the installation, and the user can do nothing about them.
  const lacks = assumptions
    .filter(({ state }) => state === 'unavailable')
    .map(({ name, without }) => `  not on this system: ${name}. ${without}`);
  const warnings = assumptions
    .filter(({ state }) => !['in force', 'not needed', 'unavailable'].includes(state))
    .map(({ name, state, without }): Finding => {
      return { subject, verdict: 'warning', text: `${name} is not in force on .NET ${version} (${state}). ${without}` };
    });
  return [{ subject, verdict: 'ok', text: [`on .NET ${version}`, ...lists, ...lacks].join('\n') }, ...warnings];
}
