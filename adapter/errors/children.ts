const key = '"autoAttachChildProcesses"';

const hint = `To debug such children too, set ${key}: true.`;

/** The front ends that have no launch.json give the key in their own ways. */
export const hintForTrace = (line: string): string =>
  line.replace(hint, `To trace such children too, add --children, which sets ${key}.`);
export const hintForAgent = (line: string): string => line.replace(hint, hint.replace(/\.$/, ' in launchKeys.'));

/** What the console of a program's session is told of its children. `child` is as `Worker (4711)`. */
export const childNotes = {
  keyIsOff: (child: string): string => `The program has started another .NET process, ${child}. ${hint}`,
  clientLacksRequest: (child: string): string =>
    `The child process ${child} is not debugged: ${key} needs an editor that supports startDebugging. Attach to it instead.`,
  refused: (child: string, reason: string): string => `The child process ${child} runs without a debugger. ${reason}`,
  noSession: (child: string, seconds: number): string =>
    `The child process ${child} runs on, as the editor has not started a session for it in ${seconds} s.`,
  notHeld: (child: string): string =>
    `The child process ${child} is not held at its start, as the editor started no session for an earlier one.`,
  debuggingOff: (child: string, variable: string): string =>
    `The child process ${child} cannot be debugged, as it was started with ${variable}=0.`,
  late: (child: string, isLaunched: boolean): string =>
    `The child process ${child} could not be held at its start, and may have passed breakpoints. ` +
    (isLaunched
      ? 'To hold it, let it inherit SHARPSTEP_CHILD_GATE and the two CORECLR_…NOTIFICATION_PROFILERS variables.'
      : 'To hold it, launch the program instead of attaching.'),
  staying: 'This session stays until its child processes have ended.',
};
