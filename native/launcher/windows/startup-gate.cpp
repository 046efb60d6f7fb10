#include "startup-gate.h"

#include <psapi.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <cwchar>
#include <stdexcept>
#include <vector>

namespace launcher {

namespace {

constexpr char metricsName[] = "g_CLREngineMetrics";

struct EngineMetrics {
  DWORD size;
  DWORD version;
  uintptr_t resumeEvent;  // The address of its handle.
};

// Zeros where it cannot be read.
template <typename Type>
Type readAt(HANDLE process, uintptr_t address) {
  Type value{};
  ReadProcessMemory(process, reinterpret_cast<const void*>(address), &value, sizeof value, nullptr);
  return value;
}

// 0 unless the module exports them.
uintptr_t metricsIn(HANDLE process, uintptr_t base) {
  const auto headers = readAt<IMAGE_NT_HEADERS64>(process, base + readAt<IMAGE_DOS_HEADER>(process, base).e_lfanew);
  const DWORD directory = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress;
  if (directory == 0) return 0;
  const auto exports = readAt<IMAGE_EXPORT_DIRECTORY>(process, base + directory);
  for (DWORD index = 0; index < exports.NumberOfNames; index++) {
    const DWORD name = readAt<DWORD>(process, base + exports.AddressOfNames + index * sizeof(DWORD));
    const auto text = readAt<std::array<char, sizeof metricsName>>(process, base + name);
    if (std::memcmp(text.data(), metricsName, sizeof metricsName) != 0) continue;
    const WORD slot = readAt<WORD>(process, base + exports.AddressOfNameOrdinals + index * sizeof(WORD));
    return base + readAt<DWORD>(process, base + exports.AddressOfFunctions + slot * sizeof(DWORD));
  }
  return 0;
}

// coreclr.dll, or else the executable: a single-file program has the runtime linked in.
uintptr_t runtimeIn(HANDLE process) {
  std::vector<HMODULE> modules(4096);
  DWORD size = 0;
  // The list can change under the reader while another thread loads a library.
  for (int attempt = 1; !EnumProcessModules(process, modules.data(), 4096 * sizeof(HMODULE), &size); attempt++) {
    if (attempt == 10) fail("list the program's modules");
  }
  for (HMODULE module : modules) {
    std::array<wchar_t, MAX_PATH> name{};
    if (!module) break;
    GetModuleBaseNameW(process, module, name.data(), MAX_PATH);
    if (_wcsicmp(name.data(), L"coreclr.dll") == 0) return reinterpret_cast<uintptr_t>(module);
  }
  return reinterpret_cast<uintptr_t>(modules[0]);
}

}  // namespace

StartupGate::StartupGate(HANDLE process) : process_(process) {
  std::array<wchar_t, 64> name;
  std::swprintf(name.data(), name.size(), L"TelestoStartupEvent_%08lx", GetProcessId(process));
  started_ = checked(CreateEventW(nullptr, FALSE, FALSE, name.data()), "create the start-up event");
}

void StartupGate::acknowledgeArrival() {
  started_.close();
  const uintptr_t metrics = metricsIn(process_, runtimeIn(process_));
  if (metrics == 0) throw std::runtime_error("find the runtime's start-up event");
  const auto remote = readAt<HANDLE>(process_, readAt<EngineMetrics>(process_, metrics).resumeEvent);
  HANDLE own = nullptr;
  if (!DuplicateHandle(process_, remote, GetCurrentProcess(), &own, EVENT_MODIFY_STATE, FALSE, 0)) {
    fail("open the runtime's start-up event");
  }
  resume_ = Handle(own);
  if (isOpen_) open();
}

void StartupGate::open() {
  isOpen_ = true;
  if (resume_) SetEvent(resume_.get());
}

}  // namespace launcher
