#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace AllocatorModel {

// What a heap with canaries must say about one call.
struct Verdict {
  std::string_view misuse = "none";
  std::size_t block = 0;      // Its number, from 1.
  std::ptrdiff_t detail = 0;  // An offset, or the wrong size.

  explicit operator bool() const { return misuse != "none"; }
  bool operator==(const Verdict&) const = default;
};

// A heap with canaries and a quarantine, as numbered blocks with no memory behind them.
struct GuardModel {
  static constexpr std::size_t kCanaryBytes = 16;

  enum class State { kLive, kQuarantined, kGone };

  struct Block {
    std::size_t number;
    std::size_t size;
    std::size_t front_bytes;
    bool typed;
    State state = State::kLive;
    std::set<std::ptrdiff_t> flipped = {};  // Offsets of the bytes that the program has changed.

    bool Holds(std::ptrdiff_t offset) const { return offset >= 0 && offset < End(); }
    std::ptrdiff_t End() const { return static_cast<std::ptrdiff_t>(size); }
    Verdict Damage() const;
    Verdict JudgePointer(std::ptrdiff_t offset, bool may_be_interior,
                         std::optional<std::size_t> claimed) const;
  };

  Block& Alloc(std::size_t size, std::size_t alignment, bool typed);
  Verdict Release(Block& block, std::ptrdiff_t offset, std::optional<std::size_t> claimed);
  static Verdict CheckObject(const Block& block, std::ptrdiff_t offset,
                             std::optional<std::size_t> claimed);
  Verdict Verify() const;
  Verdict Evict(std::size_t byte_limit, std::size_t blocks_to_keep);
  std::size_t QuarantinedBytes() const;
  std::vector<const Block*> LiveBlocks() const;

  std::deque<Block> blocks;
  std::deque<Block*> quarantine;
  std::size_t quarantine_limit = std::size_t{16} << 20;
};

}  // namespace AllocatorModel
