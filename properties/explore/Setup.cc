#include "properties/explore/Setup.h"

#include <stdexcept>
#include <string>

#include "models/program/Text.h"

namespace Explore {

using Models::Opcode;

Models::Program ParseLines(std::string_view lines) {
  const Models::Parsed parsed =
      Models::Parse("version " + std::to_string(Models::kVersion) + '\n' + std::string(lines));
  if (parsed.error) throw std::logic_error(std::string(lines) + ": " + parsed.error->cause);
  return parsed.program;
}

void AppendGraph(const Graph& graph, ObjectSet old, const Scenario& scenario,
                 Operations& operations) {
  const uint64_t first = scenario.hold == Hold::kLocals ? Models::kFirstLocal : 0;
  const auto add_generation = [&](bool is_old) {
    for (size_t object = 0; object < graph.size; ++object) {
      if (Has(old, object) != is_old) continue;
      operations.push_back({Opcode::kNew, {first + object, static_cast<uint64_t>(scenario.type)}});
      if (scenario.through_raw_addresses)
        operations.push_back({Opcode::kKeep, {object, first + object}});
    }
    for (size_t object = 0; object < graph.size; ++object) {
      for (size_t field = 0; field < kFields; ++field) {
        const uint8_t target = graph.targets[object][field];
        if (target == kNowhere || (Has(old, object) && Has(old, target)) != is_old) continue;
        operations.push_back({Opcode::kStore, {first + object, field, first + target}});
      }
    }
  };
  add_generation(true);
  if (old != 0) operations.push_back({Opcode::kYoung, {/*finish=*/1}});
  add_generation(false);
  for (size_t object = 0; object < graph.size; ++object) {
    const bool is_root = Has(graph.roots, object);
    const bool is_lent = is_root && scenario.hold == Hold::kLoans;
    if (is_lent) operations.push_back({Opcode::kLend, {object, object, object % kFields}});
    if (is_lent || !is_root) operations.push_back({Opcode::kDrop, {first + object}});
  }
}

}  // namespace Explore
