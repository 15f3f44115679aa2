#include "heap/Epoch.h"

#include <atomic>

#include "heap/Assert.h"

namespace Memory::Internal {
namespace {

constinit std::atomic<std::uint64_t> tags_taken = 0;

}  // namespace

Epoch::Epoch(std::uint64_t first, bool shares_tags) : shares_tags_(shares_tags), number_(first) {
  MEMORY_ASSERT(first != 0, "epoch zero stands for none");
  ChangeTag();
}

void Epoch::ChangeTag() {
  previous_tag_ = tag_;
  while (tag_ == previous_tag_) {
    const std::uint64_t turn =
        shares_tags_ ? tags_taken.fetch_add(1, std::memory_order_relaxed) : number_;
    tag_ = NthTag(turn);
  }
}

void Epoch::BeginMarking(bool young) {
  MEMORY_ASSERT(!marking_, "a cycle began while another was marking");
  ++number_;
  ChangeTag();
  young_ = young;
  marking_ = true;
}

void Epoch::EndMarking() {
  MEMORY_ASSERT(marking_, "no cycle is marking");
  marking_ = false;
}

}  // namespace Memory::Internal
