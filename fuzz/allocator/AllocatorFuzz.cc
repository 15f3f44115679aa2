#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "models/allocator/Run.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const AllocatorModel::Program program = AllocatorModel::Decode({data, size});
  if (const auto failure = AllocatorModel::Run(program).failure) {
    std::fputs(AllocatorModel::Describe(*failure, program).c_str(), stderr);
    std::abort();
  }
  return 0;
}
