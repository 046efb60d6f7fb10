const key = '"autoAttachChildProcesses"';

/** The command line has a flag for the key. */
export const forTrace = (line: string): string =>
  line.replace(`set ${key}: true.`, `add --children, which sets ${key}.`);

/** What the console of a program's session is told of its children. `child` is as `Worker (4711)`. */
export const childNotes = {
  keyIsOff: (child: string): string =>
    `The program has started another .NET process, ${child}. To debug such children too, set ${key}: true.`,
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
  staying: 'This session stays for the output of its child processes.',
};
