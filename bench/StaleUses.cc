// How many uses of a stale ObjectPtr the unchecked build stops, once its memory has been reused.

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "bench/Measure.h"
#include "memory/Memory.h"

namespace Bench {
namespace {

using Memory::MakePtr;
using Memory::ObjectPtr;

constexpr std::size_t kRounds = 600;  // More than twice round the tags.
constexpr std::size_t kVictimsPerRound = 400;
constexpr std::size_t kUsesPerRound = 200;
constexpr std::size_t kFillersPerRound = 3000;

// Its first and last words say who it is.
struct Victim {
  explicit Victim(std::uint64_t id) : id(id), check(~id) {}
  std::uint64_t id;
  ObjectPtr<Victim> other;
  std::uint64_t check;
  MEMORY_REFLECT(Victim, id, other, check);
  MEMORY_MOVABLE(Victim);
};

template <class Content>
struct Filler {
  Content content;
  MEMORY_REFLECT(Filler, content);
  MEMORY_MOVABLE(Filler);
};

using Keep = std::vector<Memory::RootPtr<void>>;
using Reuse = void (*)(Random& random, const ObjectPtr<Victim>& elder, Keep& keep);

void ByTheSameType(Random& /*random*/, const ObjectPtr<Victim>& elder, Keep& keep) {
  const ObjectPtr<Victim> made = MakePtr<Victim>(0);
  made->other = elder;
  keep.emplace_back(made);
}

void ByOtherTypes(Random& random, const ObjectPtr<Victim>& elder, Keep& keep) {
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 32;
  const auto number = [&] { return random.Below(kHalf) * kHalf + random.Below(kHalf); };
  const auto real = [&] { return static_cast<double>(random.Below(100'000)) / 7; };
  switch (random.Below(4)) {
    case 0:
      keep.emplace_back(
          MakePtr<Filler<std::array<std::uint64_t, 2>>>(std::array{number(), number()}));
      break;
    case 1:
      keep.emplace_back(
          MakePtr<Filler<std::array<double, 4>>>(std::array{real(), real(), real(), real()}));
      break;
    case 2:
      keep.emplace_back(
          MakePtr<Filler<std::array<ObjectPtr<Victim>, 3>>>(std::array{elder, elder, elder}));
      break;
    default:
      keep.emplace_back(MakePtr<Filler<std::array<char, 42>>>(
          std::to_array("The quick brown fox jumps over a lazy dog")));
  }
}

sigjmp_buf after_stop;

enum Outcome { kStopped, kReadItself, kReadAnother };

// A stop holds no lock, so the measurement can go on after one.
[[gnu::noinline]] Outcome Use(const ObjectPtr<Victim>& stale, std::uint64_t id) {
  if (sigsetjmp(after_stop, 1) != 0) return kStopped;
  return stale->id == id && stale->check == ~id ? kReadItself : kReadAnother;
}

// Each round loses some objects, fills their memory, and uses stale pointers of any age.
void Measure(const std::string& name, Reuse reuse, bool move_all) {
  const Memory::ScopedHeap heap;
  Random random;
  std::vector<ObjectPtr<Victim>> stale;  // This breaks the rule.
  stale.reserve(kRounds * kVictimsPerRound);
  const Memory::RootPtr<Victim> elder = MakePtr<Victim>(0);
  std::array<std::size_t, 3> outcomes{};
  Keep keep;
  for (std::size_t round = 0; round < kRounds; ++round) {
    Keep neighbours;
    for (std::size_t made = 0; made < kVictimsPerRound; ++made) {
      stale.push_back(MakePtr<Victim>(stale.size() + 1));
      if (random.Below(4) == 0) reuse(random, elder, neighbours);
    }
    keep.clear();
    Memory::Collect({.scan_stack = false, .move_all = move_all});
    if (move_all) Memory::Collect({.scan_stack = false, .move_all = true});
    for (std::size_t made = 0; made < kFillersPerRound; ++made) reuse(random, elder, keep);
    for (std::size_t use = 0; use < kUsesPerRound; ++use) {
      const std::size_t index = random.Below(stale.size());
      ++outcomes[Use(stale[index], index + 1)];
    }
  }
  const auto [stopped, itself, another] = outcomes;
  fmt::print(
      "{:32} stopped {}, read another object {} ({:.2f}% stopped); read its own remains {}\n", name,
      stopped, another,
      100.0 * static_cast<double>(stopped) / static_cast<double>(stopped + another), itself);
}

}  // namespace
}  // namespace Bench

int main() {
  if (Memory::kChecked) {
    fmt::print(stderr, "Build this with --config=release.\n");
    return 2;
  }
  std::signal(SIGABRT, [](int /*unused*/) { siglongjmp(Bench::after_stop, 1); });
  close(STDERR_FILENO);  // Each stop prints a line.
  Bench::Measure("the same type", Bench::ByTheSameType, false);
  Bench::Measure("the same type, with compaction", Bench::ByTheSameType, true);
  Bench::Measure("other types", Bench::ByOtherTypes, false);
  Bench::Measure("other types, with compaction", Bench::ByOtherTypes, true);
}
