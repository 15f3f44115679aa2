#pragma once

// Everything that one run of a program holds: the real heap, the model, and what ties them.

#include <fmt/core.h>

#include <array>
#include <csetjmp>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "memory/Inspector.h"
#include "models/harness/Harness.h"
#include "models/harness/States.h"
#include "models/harness/Threads.h"
#include "models/harness/types/TestType.h"
#include "models/reference/Model.h"
#include "models/reference/TypeRules.h"

namespace Models {

// What the harness has seen of the real object behind a model object.
struct Trail {
  Address address = 0;         // As of walk number `walk`.
  Address former_address = 0;  // Before its last move.
  uint32_t walk = 0;
  uint32_t ordinal = 0;  // Its place in that walk.
  size_t length = 0;     // Of a byte array.
  std::optional<size_t> hash = std::nullopt;
  std::optional<size_t> heir = std::nullopt;  // The root that its destructor hands its storage to.
  bool destroyed = false;
  bool holds_address = false;  // A payload that differs from run to run.
};

// An ObjectPtr that stands for one on the stack. Like that one, it passes no write barrier.
class LocalPointer {
 public:
  LocalPointer() = default;
  LocalPointer(const Ptr& pointer) { Bits() = Access::StorageOf(pointer).Load(); }
  LocalPointer(const LocalPointer& other) noexcept { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies plain words.
  LocalPointer& operator=(const LocalPointer& other) noexcept {
    Bits() = Access::StorageOf(other.pointer_).slot;
    return *this;
  }

  [[nodiscard]] const Ptr& Get() const { return pointer_; }

 private:
  using Access = Memory::Detail::PointerAccess;

  Memory::Detail::Slot& Bits() { return Access::StorageOf(pointer_).slot; }

  Ptr pointer_;
};

// A local variable. Its word on the injected stack is all that the collector sees of it.
struct Local {
  LocalPointer pointer = {};
  Entity* raw = nullptr;
  Ptr* borrowed = nullptr;  // A reference to slot `slot` of the block in the model's register.
  size_t slot = 0;
  bool is_loan = false;  // That slot is in a container, so it holds its owner, which may move.
  bool vague = false;    // The word may name a block that the model does not know of.
};

// A root that a throwing constructor was given must read null after the next whole cycle.
enum class Taint : uint8_t { kNone, kUntilNextCycle, kUntilCycleEnds };

// Kept from one run to the next, so that a passing run allocates almost nothing.
struct Buffers {
  Model model;
  std::vector<Trail> trails;
  std::vector<Id> walk_order;
  std::vector<std::pair<Id, Id>> known_order;
  Sight sight;
};

inline constexpr size_t kLocals = kFirstPin - kFirstLocal;

struct World {
  World(const Operands& settings, const RunOptions& run_options, Buffers& reused);

  // Records the first failure. Always false, so that a check can return it.
  template <class... Args>
  bool Fail(Oracle oracle, fmt::format_string<Args...> format, Args&&... args) {
    return Record(oracle, format, fmt::make_format_args(args...));
  }
  // Whether that heap's verifier passes. If not, records the failure.
  bool Verify(Memory::ICollector& verified);
  [[nodiscard]] bool Failed() const { return outcome.failure.has_value(); }
  [[nodiscard]] std::string Name(Id id) const;

  void Note(size_t state) { outcome.coverage.states.set(state); }
  void Note(Event event) { Note(EventState(event)); }
  [[nodiscard]] Phase CurrentPhase() const { return static_cast<Phase>(inspector.GetPhase()); }
  [[nodiscard]] bool IsMarking() const {
    return CurrentPhase() == Phase::kRoots || CurrentPhase() == Phase::kMark;
  }
  // Whether to leave out what depends on when the collector runs. See Moving.
  [[nodiscard]] bool Timeless() const { return moving != Moving::kAsWritten; }
  // The program has seen that this object will not outlive the cycle.
  void Condemn(Id id);
  [[nodiscard]] const Layout& LayoutOf(Id id) const;
  [[nodiscard]] bool IsLarge(Id id) const { return model[id].bytes > tuning.pool_bytes / 4; }
  // Whether the block may move at all. `owner` is the object that holds it, for storage.
  [[nodiscard]] bool MayMove(Id id, Id owner = kNull) const;
  // Whether a pin or a local keeps the block where it is.
  [[nodiscard]] bool IsHeldInPlace(Id id) const;
  [[nodiscard]] bool IsStressed() const;
  // A pointer to an object that a loan holds.
  [[nodiscard]] StoredPointer LenderOf(Id id) const;

  const Moving moving;
  const bool verifier_only;
  Threads threads{*this};
  const Memory::Tuning tuning;
  Memory::Options options;
  std::optional<Memory::ScopedHeap> heap;
  Memory::Inspector inspector;
  Memory::ICollector& collector;
  std::optional<Memory::ScopedHeap> nested_heap;  // During a Scene.

  // The registers. The model's side of each is in model.registers.
  std::array<Memory::RootPtr<Entity>, kFirstLocal> roots;
  std::array<Taint, kFirstLocal> taints = {};
  std::array<Local, kLocals> locals;
  std::array<Address, kLocals> stack = {};
  std::array<Memory::PinnedPtr<Entity>, kFirstWeak - kFirstPin> pins;
  std::array<Entity*, kFirstWeak - kFirstPin> pinned_addresses = {};
  std::array<Memory::WeakPtr<Entity>, kRegisters - kFirstWeak> weaks;
  std::array<Entity*, kKept> kept_addresses = {};  // In step with model.kept.
  // A loan does not say where its owner is, so these follow the owner for the oracles.
  std::map<Id, Memory::WeakPtr<Entity>> lenders;
  // In step with model.other_locals: four for each thread, then for each fiber.
  std::vector<Local> other_locals;
  std::vector<Address> other_words;
  // In step with model.extra_roots and extra_weak_targets.
  std::vector<Memory::RootPtr<Entity>> extra_roots;
  std::vector<Memory::WeakPtr<Entity>> extra_weaks;
  std::vector<Id> extra_weak_targets;

  Buffers& buffers;
  Model& model;
  std::vector<Trail>& trails;  // Indexed by Id.
  uint32_t walks = 0;

  Memory::Stats last_stats;  // After the last safe point.
  Census expected_live;      // The statistics after the last safe point, plus what was made since.
  size_t slots_made = 0;
  size_t live_records = 0;
  size_t live_shells = 0;
  size_t records_until_throw = 0;  // Zero for never.
  std::jmp_buf* escape =
      nullptr;              // If set, an Actor's constructor leaves by it and does not throw.
  size_t left_unbuilt = 0;  // Actors left so since the last safe point, which may still be counted.
  size_t committed_ceiling = SIZE_MAX;
  size_t requested_bytes = 0;  // The largest block that this operation asked for.
  bool injecting_failures = false;
  bool in_safe_point = false;
  bool destructors_forbidden = false;
  bool finishing_earlier_cycle = false;  // The model's verdicts are for the cycle after this one.
  bool pacer_chooses_cycle = false;      // They are for a full cycle, which it may not start.
  bool ending = false;                   // The heap is being destroyed.

  size_t operation = 0;
  Outcome outcome;

 private:
  bool Record(Oracle oracle, fmt::string_view format, fmt::format_args args);
};

}  // namespace Models
