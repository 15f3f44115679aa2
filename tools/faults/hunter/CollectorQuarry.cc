#include <array>

#include "models/harness/Harness.h"
#include "models/minimizer/ForkServer.h"
#include "models/program/Bytes.h"
#include "models/runner/Input.h"
#include "models/runner/Isolate.h"
#include "models/runner/Run.h"
#include "properties/Property.h"
#include "tools/faults/hunter/Quarry.h"

namespace Faults {

using Models::Program;

// The property that every oracle holds, from the same generator.
void CheckProperty(Models::Random& random) {
  Properties::CheckBatch(random.Next(), rc::detail::toProperty([] {
                           const Program program = *Properties::UsualPrograms();
                           Announce(Models::Encode(program));
                           Models::RunOrDie(program);
                         }));
}

// Operations drawn uniformly, about as many as the fuzzer's, with no swarm, feedback or model.
void Stress(Models::Random& random) {
  constexpr size_t kBytes = 256;
  std::vector<uint8_t> bytes = Models::Encode({});
  bytes.resize(bytes.size() - Models::HeapSettings().operands.size());
  while (bytes.size() < kBytes) bytes.push_back(random.Byte());
  Announce(bytes);
  const Program program = Models::Decode(bytes);
  const Models::WatchedRun run(program);
  if (const auto failure = Models::RunProgram(program, {.verifier_only = true}).failure) {
    run.Fail(NameOf(failure->oracle), failure->operation, failure->difference);
  }
}

bool Fails(const std::filesystem::path& file) {
  const Program program = Models::ReadInput(file, file.extension() != ".trace").program;
  Models::SetHangLimit(std::chrono::seconds(FitsInBytes(program) ? 1 : 20));
  return Models::ReplayInChild(program, Models::Detail::kKindOnly, true).has_value();
}

std::optional<std::pair<size_t, std::string>> Shrink(const std::filesystem::path& input) {
  const auto minimized = Models::MinimizeInChildren(
      Models::ReadInput(input, true).program, std::chrono::seconds(1), {std::chrono::minutes(2)});
  if (!minimized) return std::nullopt;
  return std::pair(minimized->finding.program.operations.size(), ToTrace(minimized->finding));
}

}  // namespace Faults
