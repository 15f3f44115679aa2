#include "collector/Pacer.h"

#include <algorithm>
#include <cmath>

namespace Memory::Internal {
namespace {

constexpr std::size_t kLeastTrigger = std::size_t{4} << 20;
constexpr std::size_t kLeastAllowance = std::size_t{16} << 20;
constexpr std::size_t kSampledObjects = 1024;
constexpr std::size_t kSampledElements = 16;
constexpr std::size_t kSampledPointers = 4096;
constexpr std::uint64_t kStepsBetweenClockReadings = 16;

// A cycle that only time made due takes at most a hundredth of that time.
constexpr int kLeastWaitPerCycleTime = 100;
constexpr std::chrono::seconds kLeastWait{2};

}  // namespace

void Pacer::ReportExternal(std::ptrdiff_t change) {
  const auto bytes = static_cast<std::size_t>(change);
  if (change > 0) {
    reported_external_ += bytes;
    pressure_ += bytes;
    quiet_steps_ = 0;
  } else {
    reported_external_ -= std::min(reported_external_, -bytes);
  }
}

// What the newest objects own already, from a sample of them.
double Pacer::SampleOwnedBytes() const {
  const AllocationLog& log = pools_.Log();
  std::size_t pointers = 0;
  SlotVisitor meter([&](const Slot& /*slot*/) { ++pointers; });
  double owned = 0;
  double largest = 0;
  std::size_t bytes = 0;
  const std::size_t runs = std::min(log.run_count, log.runs.size());
  for (const BlockRun& run : std::span(log.runs).first(runs)) {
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
  const auto unsampled = static_cast<double>(log.owner_bytes - std::min(log.owner_bytes, bytes));
  return owned + (owned - largest) * unsampled / static_cast<double>(bytes);
}

void Pacer::Observe() {
  pools_.Flush();
  AllocationLog& log = pools_.Log();
  if (log.total_bytes == 0) return;
  quiet_steps_ = 0;
  allocated_ += log.total_bytes;
  pressure_ += std::exchange(log.total_bytes, 0);
  if (log.owner_bytes == 0) return;
  // The dead showed what such objects come to own. That too may have been one of a kind, so the
  // guess is good for a limited number of bytes.
  const double guess =
      std::min(owned_per_dead_byte_ * static_cast<double>(log.owner_bytes), guess_left_);
  guess_left_ -= guess;
  pressure_ += static_cast<std::size_t>(std::max(SampleOwnedBytes(), guess));
  log.owner_bytes = log.run_count = 0;
}

// The wait for a cycle, the cycle itself and its floating garbage must all fit under the limit.
std::size_t Pacer::WithinLimit(std::size_t bytes) const {
  const std::size_t headroom = heap_limit_ - std::min(heap_limit_, survivors_);
  return std::max<std::size_t>(std::min(bytes, headroom / 4), 1);
}

std::size_t Pacer::Trigger() const {
  return WithinLimit(std::max(kLeastTrigger, (survivors_ + ExternalBytes()) / 4 * 3));
}

bool Pacer::HasWaitedLongEnough() {
  if (idle_steps_++ % kStepsBetweenClockReadings != 0) return false;
  const Clock::time_point now = Clock::now();
  if (!waiting_since_.has_value()) waiting_since_ = now;
  return now - *waiting_since_ >
         std::max<Clock::duration>(kLeastWait, kLeastWaitPerCycleTime * cycle_time_);
}

// Dropping a pointer passes no barrier, so a program that has stopped allocating is collected on
// suspicion: soon at first, and ever more rarely while that finds nothing.
std::optional<CyclePlan> Pacer::DueCycle() {
  if (pressure_ >= Trigger()) {
    return CyclePlan{.policy = MovePolicy::kSparse, .spare_bytes = 2 * Trigger()};
  }
  if (pools_.Supply().CommittedBytes() == 0) return std::nullopt;
  if (follow_up_) return CyclePlan{.policy = MovePolicy::kNone};
  if (requested_ || ++quiet_steps_ > patience_ || HasWaitedLongEnough()) {
    return CyclePlan{.policy = MovePolicy::kThorough};
  }
  return std::nullopt;
}

// Past its allowance, a cycle's steps double with each further quarter of it, so memory grows
// only with the logarithm of the shortfall.
double Pacer::Stretch() const {
  const auto allowance = static_cast<double>(
      WithinLimit(std::max(kLeastAllowance, 2 * (survivors_ + ExternalBytes()))));
  const double excess = static_cast<double>(pressure_) / allowance - 1;
  // A slow cycle leaves its floating garbage to the next, so under a limit the room that is really
  // left counts too: steps double for each fortieth of it that is used past the half.
  const std::size_t bytes = pools_.GetCensus().bytes;
  const double used = static_cast<double>(bytes - std::min(bytes, survivors_)) /
                      (static_cast<double>(heap_limit_ - std::min(heap_limit_, survivors_)) + 1);
  const double doublings = std::max(4 * excess, 40 * (used - 0.5));
  constexpr double kMostDoublings = 30;
  return doublings > 0 ? std::exp2(std::min(doublings, kMostDoublings)) : 1;
}

void Pacer::CycleBegan(const CyclePlan& plan) {
  calm_cycle_ = plan.spare_bytes == 0;
  follow_up_ = requested_ = false;
  bytes_at_begin_ = pools_.GetCensus().bytes;
  pressure_ = allocated_ = cycle_units_ = 0;
  cycle_time_ = {};
}

void Pacer::NoteWork(Clock::duration time, std::uint64_t units) {
  cycle_time_ += time;
  cycle_units_ += units;
}

void Pacer::CycleEnded(const Cycle& cycle) {
  ForgetRuns();
  Observe();
  const Census& census = pools_.GetCensus();
  const std::size_t external_before = std::exchange(measured_external_, cycle.ExternalBytes());
  const std::size_t survivors = census.bytes - std::min(census.bytes, allocated_);
  const std::size_t before = bytes_at_begin_ + external_before;
  const bool fruitful = survivors + measured_external_ < before - before / 16;
  survivors_ = survivors;
  const Destroyer::Toll toll = cycle.GetToll();
  owned_per_dead_byte_ =
      static_cast<double>(toll.owned_bytes) / static_cast<double>(toll.bytes + 1);
  guess_left_ = 2 * static_cast<double>(toll.owned_bytes);

  const std::uint64_t most_patience = std::max<std::uint64_t>(4096, 16 * cycle_units_);
  patience_ = fruitful || !calm_cycle_ ? kLeastPatience : std::min(4 * patience_, most_patience);
  // Only the next marking can free the pools that this cycle emptied.
  follow_up_ = calm_cycle_ && cycle.LeftMarkers();
  quiet_steps_ = idle_steps_ = 0;
  waiting_since_.reset();
}

}  // namespace Memory::Internal
