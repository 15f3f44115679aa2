#include "collector/pacing/OwnedMemory.h"

#include <algorithm>

#include "collector/state/Pointers.h"

namespace Memory::Internal {
namespace {

constexpr std::size_t kSampledObjects = 1024;
constexpr std::size_t kSampledElements = 16;
constexpr std::size_t kSampledPointers = 4096;
constexpr std::size_t kBytesBetweenSharedSamples = std::size_t{1} << 20;

}  // namespace

std::size_t OwnedMemory::Estimate::Apply(std::size_t bytes) {
  const double guess = std::min(owned_per_byte * static_cast<double>(bytes), left);
  left -= guess;
  return static_cast<std::size_t>(guess);
}

std::size_t OwnedMemory::Guess() {
  const std::size_t bytes = std::exchange(log_.owner_bytes, 0);
  const std::size_t from_old = from_old_.Apply(bytes);
  const std::size_t guess = std::max(from_young_.Apply(bytes), from_old);
  unsampled_ += bytes;
  guessed_ += guess;
  guessed_from_old_ += from_old;
  return guess;
}

void OwnedMemory::LearnFrom(Destroyed destroyed, bool young) {
  const auto owned = static_cast<double>(destroyed.owned_bytes);
  (young ? from_young_ : from_old_) = {owned / static_cast<double>(destroyed.bytes + 1), 2 * owned};
}

// What the newest objects own already, from a sample of them.
double OwnedMemory::Measure(bool walks_plain_containers) const {
  std::size_t pointers = 0;
  SlotVisitor meter([&](const Slot& /*slot*/) { ++pointers; });
  meter.WalkPlainContainers(walks_plain_containers);
  double owned = 0;
  double largest = 0;
  std::size_t bytes = 0;
  const std::size_t runs = std::min(log_.run_count, log_.runs.size());
  for (const BlockRun& run : std::span(log_.runs).first(runs)) {
    Address at = run.begin;
    std::size_t left = kSampledObjects / runs;
    for (; left != 0 && at < run.end && pointers < kSampledPointers; --left) {
      const Accessor& block = Accessor::At(at);
      at = block.End();
      if (!block.IsObject() || block.Count() == 0) continue;
      const std::size_t sampled = std::min(block.Count(), kSampledElements);
      block.Trace(meter, 0, sampled);
      const double own = static_cast<double>(meter.TakeOwnedBytes()) *
                         static_cast<double>(block.Count()) / static_cast<double>(sampled);
      owned += own;
      largest = std::max(largest, own);
    }
    bytes += at - run.begin;
  }
  if (bytes == 0) return 0;
  // The largest may be one of a kind, so it says nothing about those that were not sampled.
  const auto unsampled = static_cast<double>(unsampled_ - std::min(unsampled_, bytes));
  return owned + (owned - largest) * unsampled / static_cast<double>(bytes);
}

std::size_t OwnedMemory::Sample(bool walks_plain_containers) {
  if (unsampled_ == 0) return 0;
  const double owned = Measure(walks_plain_containers);
  const double rate = 1 + owned / static_cast<double>(unsampled_);
  next_sample_ = std::min(2 * std::max(next_sample_, unsampled_),
                          static_cast<std::size_t>(kBytesBetweenSharedSamples / rate));
  unsampled_ = log_.run_count = 0;
  const std::size_t guessed = std::exchange(guessed_, 0);
  return std::max(static_cast<std::size_t>(owned), guessed) - guessed;
}

}  // namespace Memory::Internal
