import path from 'node:path';
import type { BuildLog } from '../../launch/launch-context';
import { type BuildReport, buildReport, type BuiltAssembly } from '../../launch/projects/build-messages';
import type { Connection } from '../feature';
import { quiet } from './console-lines';

const reporterTo = (connection: Connection) => ({
  progress: (event: string, body?: object): void => {
    if (connection.client.supportsProgressReporting) connection.send(event, { progressId: 'build', ...body });
  },
  write: (output: string): void => connection.send('output', { category: 'console', output }),
});

/** A good build is one line in the console, which is begun when it starts. One that fails gets all that it printed. */
export function startBuildLog(connection: Connection, project: string, isVerbose: boolean): BuildLog {
  const { progress, write } = reporterTo(connection);
  const title = `Building ${path.basename(project)}`;
  const started = performance.now();
  const lines: string[] = [];
  progress('progressStart', { title });
  write(quiet(connection, `${title}...`) + (isVerbose ? '\n' : ' '));
  return {
    add(line) {
      lines.push(line);
      if (isVerbose) write(`${line}\n`);
      if (line.trim()) progress('progressUpdate', { message: line.trim() });
    },
    end(succeeded) {
      const report = buildReport(project, succeeded, lines);
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      const { length } = report.messages;
      const warnings = length === 0 ? '' : `, with ${length} ${length === 1 ? 'warning' : 'warnings'}`;
      if (!isVerbose)
        write(
          `${succeeded ? quiet(connection, `done in ${seconds} s${warnings}.`) : ['failed.', ...lines].join('\n')}\n`,
        );
      connection.send('sharpstep/build', report);
      progress('progressEnd');
    },
  };
}

/** It too has progress, by which a client tells a build's lines from others. */
export function logSkippedBuild(connection: Connection, project: string, assemblies: BuiltAssembly[]): void {
  const { progress, write } = reporterTo(connection);
  const title = `${path.basename(project)} is up to date`;
  progress('progressStart', { title });
  write(`${quiet(connection, `${title}.`)}\n`);
  connection.send('sharpstep/build', { project, succeeded: true, messages: [], assemblies } satisfies BuildReport);
  progress('progressEnd');
}
