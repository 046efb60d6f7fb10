// An ICorDebugDataTarget, through which the debugging library reads a dump. JavaScript answers each call, so no native
// code of ours parses the file. The library calls it only on the thread that has called the library.
#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include "addon.h"

namespace sharpstep {
namespace {

constexpr HResult kReadFailure = static_cast<HResult>(0x80131C49);
constexpr HResult kInvalidArgument = static_cast<HResult>(0x80070057);
constexpr InterfaceId kDataTargetId = {0x28, 0xDC, 0x06, 0xFE, 0xFB, 0x49, 0x36, 0x46,
                                       0xA4, 0xA3, 0xE8, 0x0D, 0xB4, 0xAE, 0x11, 0x6C};

// Never freed: the library keeps it until the process ends.
struct DataTarget {
  const Word* methods;
  std::uint32_t platform;
  Napi::FunctionReference read;
  Napi::FunctionReference context;
  std::thread::id thread;
};

// Copies the bytes that the function returns, and counts them. No exception may pass into the library.
std::uint32_t Fill(const DataTarget& self, const Napi::FunctionReference& function, Word subject, void* buffer,
                   std::uint32_t size) {
  if (std::this_thread::get_id() != self.thread) return 0;
  try {
    const Napi::Env env = function.Env();
    const Napi::HandleScope scope(env);
    const Napi::Value answer = function.Call({FromWord(env, subject), FromWord(env, size)});
    if (!answer.IsTypedArray()) return 0;
    const auto bytes = answer.As<Napi::Uint8Array>();
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(bytes.ByteLength(), size));
    if (count > 0) std::memcpy(buffer, bytes.Data(), count);
    return count;
  } catch (const Napi::Error&) {
    return 0;
  }
}

HResult QueryInterface(DataTarget* self, const InterfaceId* id, DataTarget** result) {
  *result = *id == kDataTargetId || *id == kUnknownId ? self : nullptr;
  return *result == nullptr ? kNoInterface : 0;
}

std::uint32_t CountReferences(DataTarget*) { return 1; }

HResult GetPlatform(DataTarget* self, std::uint32_t* platform) {
  *platform = self->platform;
  return 0;
}

HResult ReadVirtual(DataTarget* self, Word address, void* buffer, std::uint32_t size, std::uint32_t* count) {
  const std::uint32_t filled = Fill(*self, self->read, address, buffer, size);
  if (count != nullptr) *count = filled;
  return filled > 0 || size == 0 ? 0 : kReadFailure;
}

HResult GetThreadContext(DataTarget* self, std::uint32_t thread, std::uint32_t, std::uint32_t size, void* context) {
  return Fill(*self, self->context, thread, context, size) > 0 ? 0 : kInvalidArgument;
}

Napi::Value CreateDataTarget(const Napi::CallbackInfo& info) {
  static const std::array methods = {
      reinterpret_cast<Word>(&QueryInterface),  reinterpret_cast<Word>(&CountReferences),
      reinterpret_cast<Word>(&CountReferences), reinterpret_cast<Word>(&GetPlatform),
      reinterpret_cast<Word>(&ReadVirtual),     reinterpret_cast<Word>(&GetThreadContext)};
  const auto* target = new DataTarget{methods.data(), info[0].As<Napi::Number>().Uint32Value(),
                                      Napi::Persistent(info[1].As<Napi::Function>()),
                                      Napi::Persistent(info[2].As<Napi::Function>()), std::this_thread::get_id()};
  return FromWord(info.Env(), reinterpret_cast<Word>(target));
}

}  // namespace

void ExportDataTarget(Napi::Env env, Napi::Object exports) {
  exports.Set("createDataTarget", Napi::Function::New<CreateDataTarget>(env));
}

}  // namespace sharpstep
