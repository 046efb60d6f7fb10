#pragma once

#include <napi.h>
#include <sys/types.h>

#include <cstdint>

namespace sharpstep {

// Every argument of ICorDebug is an integer or a pointer, and travels in one of these.
using Word = std::uintptr_t;
using HResult = std::int32_t;

// User-space addresses have 47 bits, so a JavaScript number holds one exactly.
inline Word ToWord(const Napi::Value& value) { return static_cast<Word>(value.As<Napi::Number>().Int64Value()); }
inline Napi::Value FromWord(Napi::Env env, Word word) { return Napi::Number::New(env, static_cast<double>(word)); }

inline Word MethodAt(Word object, std::uint32_t slot) { return (*reinterpret_cast<Word**>(object))[slot]; }

// Drops the pages of the program's memory that the runtime's library has been served.
void ForgetCachedReads();

// Stands in for the `write` of the runtime's library.
ssize_t WriteMessage(int file, const void* buffer, std::size_t size);

void ExportAffinity(Napi::Env env, Napi::Object exports);
void ExportBlockReuse(Napi::Env env, Napi::Object exports);
void ExportCalls(Napi::Env env, Napi::Object exports);
void ExportCallbacks(Napi::Env env, Napi::Object exports);
void ExportFaults(Napi::Env env, Napi::Object exports);
void ExportInterrupter(Napi::Env env, Napi::Object exports);
void ExportMessages(Napi::Env env, Napi::Object exports);
void ExportReadCache(Napi::Env env, Napi::Object exports);
void ExportSystem(Napi::Env env, Napi::Object exports);

}  // namespace sharpstep
