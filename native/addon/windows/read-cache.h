#pragma once

#include "../addon.h"

namespace sharpstep {

void ExportReadCache(Napi::Env env, Napi::Object exports);

}  // namespace sharpstep
