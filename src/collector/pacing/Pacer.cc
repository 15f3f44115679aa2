#include "collector/pacing/Pacer.h"

#include <algorithm>
#include <cmath>

namespace Memory::Internal {
namespace {

constexpr std::size_t kLeastTrigger = std::size_t{4} << 20;
constexpr std::size_t kLeastAllowance = std::size_t{16} << 20;
constexpr std::uint64_t kStepsBetweenClockReadings = 16;

// A young cycle is due after this much for each thread, so that new objects stay in the cache. It
// waits longer where the last one was costly: for each old object, card or cell that it had to
// visit, and for each byte that survived, up to a limit, since survivors may be there to stay.
constexpr std::size_t kLeastNursery = std::size_t{4} << 20;
constexpr std::size_t kBytesPerRevisit = 1024;
constexpr std::size_t kBytesPerSurvivingByte = 8;
constexpr std::size_t kMostNurseryForSurvivors = std::size_t{8} << 20;

// A cycle that only time made due takes at most a hundredth of that time.
constexpr int kLeastWaitPerCycleTime = 100;
constexpr std::chrono::seconds kLeastWait{2};

std::size_t Excess(std::size_t amount, std::size_t over) { return amount - std::min(amount, over); }

}  // namespace

void Pacer::SetLimit(std::size_t heap_limit) {
  if (std::exchange(heap_limit_, heap_limit) != heap_limit) headroom_ = pools_.Supply().Headroom();
}

void Pacer::ReportExternal(std::ptrdiff_t change) {
  const auto bytes = static_cast<std::size_t>(change);
  if (change > 0) {
    reported_external_ += bytes;
    pressure_ += bytes;
    quiet_steps_ = 0;
  } else {
    reported_external_ = Excess(reported_external_, -bytes);
    external_survivors_ = std::min(external_survivors_, ExternalBytes());
  }
}

void Pacer::Observe(std::size_t threads) {
  threads_ = threads;
  pools_.Flush();
  const std::size_t bytes = std::exchange(pools_.Log().total_bytes, 0);
  if (bytes == 0) return;
  quiet_steps_ = 0;
  allocated_ += bytes;
  pressure_ += bytes + owned_.Guess();
}

void Pacer::Sample() {
  Observe(threads_);
  pressure_ += owned_.Sample(heap_.MayWalkPlainContainers());
}

// The wait for a cycle, the cycle itself and its floating garbage must all fit under the limit.
std::size_t Pacer::WithinLimit(std::size_t bytes) const {
  return std::max<std::size_t>(std::min(bytes, Excess(heap_limit_, survivors_) / 4), 1);
}

std::size_t Pacer::FullTrigger() const {
  return WithinLimit(std::max(kLeastTrigger, (survivors_ + external_survivors_) / 4 * 3));
}

std::size_t Pacer::YoungTrigger() const {
  constexpr std::size_t kMostThreadsCounted = 8;
  const std::size_t least = kLeastNursery * std::min(threads_, kMostThreadsCounted);
  return WithinLimit(std::max(least, std::min(young_cost_, FullTrigger())));
}

// What only a full cycle can give back, at most.
std::size_t Pacer::OldGrowth() const {
  return Excess(old_bytes_, survivors_) + Excess(ExternalBytes(), external_survivors_) +
         unseen_growth_;
}

// Gaps count as room elsewhere, but what the program allocates may not fit them.
bool Pacer::IsShortOfPools() const {
  return pools_.Supply().Headroom() < headroom_ - headroom_ / 4;
}

void Pacer::NoteIdleStep() {
  ++quiet_steps_;
  // A step that follows allocation stands for those that were skipped.
  if (idle_steps_++ % kStepsBetweenClockReadings != 0 && quiet_steps_ > 1) return;
  const Clock::time_point now = Clock::now();
  if (!waiting_since_.has_value()) waiting_since_ = now;
  waited_long_enough_ = now - *waiting_since_ >
                        std::max<Clock::duration>(kLeastWait, kLeastWaitPerCycleTime * cycle_time_);
}

// Dropping a pointer passes no barrier, so a program that has stopped allocating is collected on
// suspicion: soon at first, and ever more rarely while that finds nothing.
std::optional<CyclePlan> Pacer::DueCycle() const {
  const bool nursery_is_full = pressure_ >= YoungTrigger();
  if (nursery_is_full || IsShortOfPools() || (waited_long_enough_ && busy_since_full_)) {
    // What a young cycle would make old. Under a limit that is taken to be everything, since a full
    // cycle that starts a nursery late may not end in time.
    const bool tight = heap_limit_ / 8 < FullTrigger() + survivors_;
    const std::size_t expected = tight ? pressure_ : std::min(pressure_, promoted_);
    const bool full = requested_ || waited_long_enough_ || still_short_ ||
                      OldGrowth() + expected >= FullTrigger();
    const MovePolicy moves = still_short_ ? MovePolicy::kThorough : MovePolicy::kSparse;
    return CyclePlan{.policy = full ? moves : MovePolicy::kNone,
                     .young = !full,
                     .spare_bytes = std::max({2 * FullTrigger(), 2 * YoungTrigger(), allocated_})};
  }
  if (pools_.Supply().CommittedBytes() == 0) return std::nullopt;
  if (follow_up_) return CyclePlan{.policy = MovePolicy::kNone};
  if (requested_ || quiet_steps_ > patience_ || waited_long_enough_) {
    return CyclePlan{.policy = MovePolicy::kThorough};
  }
  return std::nullopt;
}

// Of the room that the last full cycle left under the limit: in bytes or, if more, in new pools.
double Pacer::ShareOfRoomUsed() const {
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / (static_cast<double>(whole) + 1);
  };
  const std::size_t room = Excess(heap_limit_, survivors_);
  return std::max(share(Excess(pools_.GetCensus().bytes, survivors_), room),
                  share(Excess(headroom_, pools_.Supply().Headroom()), headroom_));
}

// Past its allowance, a cycle's steps double with each further quarter of it, so memory grows
// only with the logarithm of the shortfall.
double Pacer::StretchAt(std::size_t pressure) const {
  const auto allowance = static_cast<double>(WithinLimit(
      std::max({kLeastAllowance, 2 * YoungTrigger(), 2 * (old_bytes_ + ExternalBytes())})));
  const double excess = static_cast<double>(pressure) / allowance - 1;
  // A slow cycle leaves its floating garbage to the next, so under a limit the room that is really
  // left counts too: steps double for each eightieth of it that is used past the half.
  const double doublings = std::max(4 * excess, 80 * (ShareOfRoomUsed() - 0.5));
  constexpr double kMostDoublings = 30;
  return doublings > 0 ? std::exp2(std::min(doublings, kMostDoublings)) : 1;
}

void Pacer::CycleBegan(const CyclePlan& plan) {
  Sample();  // The runs in the log will not outlast the sweep.
  bytes_at_begin_ = pools_.GetCensus().bytes;
  pressure_ = allocated_ = 0;
  expected_external_ = owned_.TakeGuessFromOld();
  if (plan.young) return;
  calm_cycle_ = plan.spare_bytes == 0;
  follow_up_ = requested_ = waited_long_enough_ = busy_since_full_ = false;
  cycle_units_ = 0;
  cycle_time_ = {};
}

void Pacer::NoteWork(Clock::duration time, std::uint64_t units) {
  if (heap_.epoch.IsYoung()) return;
  cycle_time_ += time;
  cycle_units_ += units;
}

void Pacer::CycleEnded(const CycleReport& report) {
  Observe(threads_);
  const std::size_t old_bytes = Excess(pools_.GetCensus().bytes, allocated_);
  if (heap_.epoch.IsYoung()) {
    YoungCycleEnded(report, old_bytes);
  } else {
    FullCycleEnded(report, old_bytes);
  }
  old_bytes_ = old_bytes;
  owned_.LearnFrom(report.destroyed, heap_.epoch.IsYoung());
  quiet_steps_ = 0;
}

void Pacer::YoungCycleEnded(const CycleReport& report, std::size_t old_bytes) {
  measured_external_ += report.external_bytes;
  promoted_ = Excess(old_bytes, old_bytes_) + report.external_bytes;
  young_cost_ = kBytesPerRevisit * report.revisits +
                std::min(kBytesPerSurvivingByte * promoted_, kMostNurseryForSurvivors);
  // The estimate expected new objects to own this much. What this cycle neither freed nor measured
  // may be allocated later by the survivors, where no young cycle sees it.
  unseen_growth_ +=
      Excess(expected_external_, report.destroyed.owned_bytes + report.external_bytes);
  busy_since_full_ = true;
  still_short_ = IsShortOfPools();
  patience_ = kLeastPatience;
}

void Pacer::FullCycleEnded(const CycleReport& report, std::size_t old_bytes) {
  const std::size_t before =
      bytes_at_begin_ + std::exchange(measured_external_, report.external_bytes);
  const bool fruitful = old_bytes + measured_external_ < before - before / 16;
  survivors_ = old_bytes;
  headroom_ = pools_.Supply().Headroom();
  still_short_ = false;
  promoted_ = 0;
  external_survivors_ = ExternalBytes();
  unseen_growth_ = report.emptied_bytes;

  const std::uint64_t most_patience = std::max<std::uint64_t>(4096, 16 * cycle_units_);
  patience_ = fruitful || !calm_cycle_ ? kLeastPatience : std::min(4 * patience_, most_patience);
  // Only the next full marking can free the pools that this cycle emptied.
  follow_up_ = calm_cycle_ && report.emptied_bytes != 0;
  idle_steps_ = 0;
  waiting_since_.reset();
}

}  // namespace Memory::Internal
