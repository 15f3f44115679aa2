#include "collector/Collector.h"

#include <new>

#include "collector/Turn.h"
#include "collector/checks/Stress.h"
#include "collector/checks/Verifier.h"
#include "collector/profiling/Survey.h"

namespace Memory::Internal {
namespace {

// A young cycle reads all of each slice that was touched, so a slice is one cache line.
constexpr Tuning kUntuned{.slice_bytes = kCacheLine};

constinit std::atomic<bool> default_has_first_user = false;
constinit Mutator* first_user = nullptr;

}  // namespace

Collector::Collector(const Options& options, const Tuning* tuning)
    : heap_(tuning != nullptr ? *tuning : kUntuned, tuning != nullptr, *this),
      cycle_(heap_),
      environment_stress_(tuning != nullptr ? Stress{} : StressFromEnvironment()),
      pacer_(heap_.pools),
      handshake_(heap_.pools.GetTuning().scheduler) {
  Apply(options);
  UpdateView();
}

Collector& Collector::Default() {
  alignas(Collector) static constinit std::byte storage[sizeof(Collector)] = {};
  static Collector* const kDefault = ::new (static_cast<void*>(storage)) Collector({}, nullptr);
  return *kDefault;
}

void ReportBlocked() {
  Fatal({"the heap was used inside a BlockingScope. End the scope first, or open a ThreadScope."});
}

Mutator& Collector::JoinByUse() {
  if (Mutator::Innermost() != nullptr) ReportBlocked();
  if ((Default().has_had_scope_ && !IsMainThread()) || default_has_first_user.exchange(true)) {
    Fatal({ThreadName({}).Describe(),
           " has not joined the heap. Give it a Memory::ThreadScope, or a ScopedHeap of its own."});
  }
  first_user = new Mutator(Default(), {});
  AtThreadExit([] {
    delete std::exchange(first_user, nullptr);
    default_has_first_user = false;
  });
  return *first_user;
}

// Destructors may allocate and make roots, so it can take more than one cycle.
void Collector::End() {
  Mutator* self = Mutator::Innermost();
  if (self == nullptr || &self->GetCollector() != this || self->IsBlocked()) {
    Fatal({"a ScopedHeap must end on its own thread, after those inside it."});
  }
  if (const auto lock = Visit::ExcludeStrangers(); !handshake_.HasOneMember()) {
    Fatal({"a ScopedHeap ended while another thread was joined."});
  }
  Turn turn(*self);
  turn.Pause("Collect", Clock::now(), 0, [&] {
    cycle_.CancelMoves();
    turn.Finish();
    while (turn.StopWorld() && heap_.pools.FirstPool() != nullptr) {
      cycle_.GetStack().ForgetFibers();
      for (const CellTable* table : {&heap_.roots, &heap_.pins, &heap_.open_pins}) {
        table->ForEachTarget([&](Cell& cell) {
          cell.Set(Detail::kDeadBit | heap_.SerialOf(heap_.TargetOf(cell.Bits())));
        });
      }
      turn.Begin({});
      turn.Finish();
    }
    cycle_.GetStack().ForgetFibers();
  });
}

void Collector::UpdateView() {
  const PoolManager& pools = heap_.pools;
  view_ = {.open_bit = pools.OpenBit(),
           .birth_bits = pools.OpenBit() | pools.Colour(),
           .epoch = heap_.sightings.Epoch(),
           .marking = pools.IsMarking(),
           .has_markers = pools.GetCensus().markers != 0 || cycle_.GetPhase() == Phase::kMove};
}

HeapView Collector::View() const {
  const std::lock_guard lock(heap_.pools.Lock());
  return view_;
}

void Collector::Apply(const Options& options) {
  options_ = options;
  stress_ = options.stress | environment_stress_;
  heap_.pools.Supply().SetLimit(options.heap_limit);
  pacer_.SetLimit(options.heap_limit);
  calm_.store(false, std::memory_order_relaxed);
}

void Collector::Configure(const Options& options) {
  const Visit visit(*this);
  const std::lock_guard lock(heap_.pools.Lock());
  Apply(options);
}

Options Collector::GetOptions() const {
  const std::lock_guard lock(heap_.pools.Lock());
  return options_;
}

void Collector::ReportExternalBytes(std::ptrdiff_t change) {
  const Visit visit(*this);
  const std::lock_guard lock(heap_.pools.Lock());
  pacer_.ReportExternal(change);
  calm_.store(false, std::memory_order_relaxed);
}

void Collector::RequestCycle() {
  const std::lock_guard lock(heap_.pools.Lock());
  pacer_.RequestCycle();
  calm_.store(false, std::memory_order_relaxed);
}

Stats Collector::GetStats() {
  const bool is_member = Mutator::Of(&heap_.pools) != nullptr;
  const Visit visit(*this);
  const std::lock_guard lock(heap_.pools.Lock());
  heap_.pools.Flush();
  Stats stats = stats_;
  stats.live_objects = heap_.pools.GetCensus().objects;
  stats.live_bytes = heap_.pools.GetCensus().bytes;
  stats.committed_bytes = heap_.pools.Supply().CommittedBytes();
  stats.external_bytes = pacer_.ExternalBytes();
  stats.threads = handshake_.Count() - (is_member ? 0 : 1);
  return stats;
}

void Collector::Inspect(Callback<bool> body) {
  const Visit visit(*this);
  Mutator& self = visit.Self();
  // Inside a constructor, destructor or move, some object's members cannot be read.
  const bool objects_are_whole =
      &self == Mutator::Innermost() && Detail::thread_state.safe_points_off == 0;
  const bool has_turn = turn_holder_.load(std::memory_order_relaxed) == &self;
  if (Detail::thread_state.safe_points_off != 0 && !(has_turn && turn_->IsWorldStopped()) &&
      handshake_.Count() > 1) {
    Fatal(
        {"a heap that has several threads cannot be walked inside a managed constructor or "
         "destructor."});
  }
  std::optional<Turn> own_turn;
  Turn& turn = has_turn ? *turn_ : own_turn.emplace(self);
  const bool was_stopped = turn.IsWorldStopped();
  while (!turn.StopWorld()) turn.WaitWithoutEnd();
  body(objects_are_whole);
  if (!was_stopped) turn.ResumeWorld();
}

std::vector<TypeStats> Collector::GetTypeStats() {
  std::vector<TypeStats> types;
  Inspect([&](bool objects_are_whole) { types = SurveyTypes(heap_.pools, objects_are_whole); });
  return types;
}

VerifyResult Collector::Verify() {
  VerifyResult result;
  Inspect([&](bool whole) { result = VerifyHeap(heap_, cycle_.GetPhase(), whole); });
  return result;
}

}  // namespace Memory::Internal
