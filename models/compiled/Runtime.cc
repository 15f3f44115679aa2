#include "models/compiled/Runtime.h"

namespace Compiled {

std::span<const RuntimeFile> RuntimeFiles() {
  static constexpr RuntimeFile kFiles[] = {
#include "models/compiled/runtime/files.inc"
  };
  return kFiles;
}

}  // namespace Compiled
