#pragma once

#include <sys/types.h>

#include "../addon.h"

namespace sharpstep {

// Drops the pages of the program's memory that the debugging libraries have been served.
void ForgetCachedReads();

// Stands in for the `write` of the debugging library.
ssize_t WriteMessage(int file, const void* buffer, std::size_t size);

void ExportAffinity(Napi::Env env, Napi::Object exports);
void ExportBlockReuse(Napi::Env env, Napi::Object exports);
void ExportFaults(Napi::Env env, Napi::Object exports);
void ExportInterrupter(Napi::Env env, Napi::Object exports);
void ExportMessages(Napi::Env env, Napi::Object exports);
void ExportReadCache(Napi::Env env, Napi::Object exports);

}  // namespace sharpstep
