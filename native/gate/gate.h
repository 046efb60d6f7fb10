// The gate holds the runtime of a child process at its start, until an adapter of its own has attached.
//
// The start-up handshake cannot do that, as it must be prepared for a process id that is known beforehand. So a
// variable that children inherit names this library as a notification profiler, which a runtime loads after it has set
// up debugging and before it runs any managed code. The library waits, declines to be a profiler, and is unloaded. A
// runtime that cannot load it just goes on.
//
// adapter/launch/children/gate.ts is the other half. The library sends it one line, and waits for as long as bytes keep
// coming.
//
// On Linux the library has a second errand, which adapter/platform/linux/guard/stale-pipes.ts explains.
#pragma once

namespace gate {

// "PID,NAME,SECRET": the adapter that listens, where it does, and what shows that a process descends from its program.
constexpr char variable[] = "SHARPSTEP_CHILD_GATE";
// In milliseconds. An adapter that is this silent is suspended or stuck.
constexpr int longestSilence = 15000;

struct Adapter {
  unsigned long pid;
  char name[65];
  char secret[65];
};

// The 16 bytes of the class id that asks for `closeStalePipes`.
constexpr char closingClass[] = "sharpstep-closes";

unsigned long ownPid();
// Sends the line, and returns when the adapter hangs up, falls silent or cannot be reached.
void waitAt(const Adapter& adapter, const char* line, int length);
// Closes the runtime's ends of the pipes of debuggers that have gone.
void closeStalePipes();

}  // namespace gate
