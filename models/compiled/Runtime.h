#pragma once

// The text of the files in runtime/. It is compiled when the test-bed runs, against whichever build
// of the library is under test.

#include <span>

namespace Compiled {

inline constexpr char kRuntimeFolder[] = "models/compiled/runtime";

struct RuntimeFile {
  const char* name;
  const char* text;
};

std::span<const RuntimeFile> RuntimeFiles();

}  // namespace Compiled
