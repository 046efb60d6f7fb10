// The messages between a launcher and the adapter; adapter/launch/launcher/protocol.ts is the other half.
//
// A frame is one byte for its kind, its payload's length as four little-endian bytes, and the payload. Text is UTF-8.
// Numbers in a payload are decimal text, and each string of a list ends in a NUL.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace launcher {

enum class Order : char {
  Launch = 'L',  // See Command::parse.
  Hold = 'H',    // In place of Launch: holds the runtime of the process with this id when it starts.
  Go = 'G',      // Lets the held runtime run.
  Input = 'I',   // With no text: the end of the input.
  Flush = 'F',
  Kill = 'K',
  Release = 'R',  // The program is to outlive the channel.
  Stay = 'S',     // Once the program has ended, serves the streams that its children have inherited, until Kill.
};

enum class Report : char {
  Environment = 'V',  // The launcher's own, which in a terminal is not the adapter's.
  // The process's id. After Launch, then the launcher's own and, where Linux's relays the output, three of its
  // descriptors: a count of the Stdout and Stderr frames, and the two pipes. Spaces lie between them.
  Started = 'P',
  RuntimeReady = 'R',
  Stdout = '1',
  Stderr = '2',
  Flushed = 'F',
  Exited = 'X',
  Signalled = 'S',
  Error = 'E',
};

struct Frame {
  Order order;
  std::string payload;
};

struct Command {
  bool holdRuntime;
  bool endDescendants;
  bool leavesServers;  // With `endDescendants`: they end only if the process is killed.
  std::string workingFolder;
  std::string temporaryFolder;
  std::vector<std::string> arguments;  // The first is the executable's path.
  std::vector<std::string> environment;

  // A list of the fields above in their order, with a count before the arguments. The flags are 0 or 1, and the second
  // is 2 for the third.
  static Command parse(std::string_view payload);
};

std::string encodeFrame(Report report, std::string_view payload);
// Removes the first order from the bytes that have been received, if all of it is there.
std::optional<Frame> takeFrame(std::string& received);

}  // namespace launcher
