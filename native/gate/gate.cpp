#include "gate.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern "C" EXPORTED int32_t DllGetClassObject([[maybe_unused]] const void* classId, const void* /*interfaceId*/,
                                              void** object) {
  // CORPROF_E_PROFILER_CANCEL_ACTIVATION, the one refusal that the runtime does not log as an error.
  constexpr auto declined = static_cast<int32_t>(0x80131375);
  *object = nullptr;
#ifndef _WIN32
  if (std::memcmp(classId, gate::closingClass, sizeof gate::closingClass - 1) == 0) {
    gate::closeStalePipes();
    return declined;
  }
#endif
  gate::Adapter adapter{};
  const char* value = std::getenv(gate::variable);
  if (!value || std::sscanf(value, "%lu,%64[^,],%64s", &adapter.pid, adapter.name, adapter.secret) != 3)
    return declined;

  char line[128];
  gate::waitAt(adapter, line, std::snprintf(line, sizeof line, "wait %s %lu\n", adapter.secret, gate::ownPid()));
  return declined;
}
