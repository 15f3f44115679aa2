#include <sanitizer/lsan_interface.h>

#include <cstdlib>
#include <vector>

#include "models/allocator/Run.h"
#include "models/runner/Files.h"
#include "properties/Property.h"
#include "properties/allocator/Programs.h"
#include "tools/faults/hunter/Quarry.h"

namespace Faults {
namespace {

using AllocatorModel::Program;

void RunOrDie(const Program& program) {
  const std::vector<uint8_t> bytes = Encode(program);
  LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
}

std::string FailureOfProgram(const Program& program) {
  return FailureOf([&] { RunOrDie(program); });
}

Program Read(const std::filesystem::path& file) {
  const std::string text = Models::ReadFile(file);
  return AllocatorModel::Decode(std::vector<uint8_t>(text.begin(), text.end()));
}

}  // namespace

void CheckProperty(Models::Random& random) {
  Properties::CheckBatch(random.Next(), rc::detail::toProperty([] {
                           const Program program = *AllocatorModel::AnyPrograms();
                           Announce(Encode(program));
                           RunOrDie(program);
                         }));
}

// The allocator has no verifier of the collector's kind, so only a sanitizer can object.
void Stress(Models::Random& random) {
  constexpr size_t kBytes = 512;
  std::vector<uint8_t> bytes(kBytes);
  for (uint8_t& byte : bytes) byte = random.Byte();
  Announce(bytes);
  AllocatorModel::Run(AllocatorModel::Decode(bytes));
}

bool Fails(const std::filesystem::path& file) {
  const Program program = Read(file);
  const std::string failure = FailureOf([&] {
    // A block may be aligned by luck. The quarantine gives each run new addresses.
    constexpr int kRuns = 16;
    for (int run = 0; run < kRuns; ++run) RunOrDie(program);
    // libFuzzer counts a leak as a failure, so a replay must too.
    if (__lsan_do_recoverable_leak_check() != 0) std::_Exit(EXIT_FAILURE);
  });
  return !failure.empty();
}

std::optional<std::pair<size_t, std::string>> Shrink(const std::filesystem::path& input) {
  Program program = Read(input);
  const std::string failure = FailureOfProgram(program);
  if (failure.empty()) return std::nullopt;
  for (size_t before = 0; before != program.size();) {
    before = program.size();
    for (size_t i = program.size(); i-- > 0;) {
      Program shorter = program;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
      if (FailureOfProgram(shorter) == failure) program = shorter;
    }
  }
  const std::vector<uint8_t> bytes = Encode(program);
  return std::pair(program.size(), std::string(bytes.begin(), bytes.end()));
}

}  // namespace Faults
