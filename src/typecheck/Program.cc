// Runs one program of a type check.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <map>
#include <set>

#include "typecheck/Audit.h"

namespace Memory::Detail {
namespace {

constexpr std::size_t kMostOperations = 256;
constexpr std::size_t kRoots = 8;

// A byte picks an entry, so repeats are weights.
enum Operation : std::uint8_t { kMake, kMutate, kDrop, kCollect, kStep, kCycle };
constexpr Operation kOperations[] = {kMake,    kMake,   kMake,   kMake,   kMutate, kMutate,
                                     kMutate,  kMutate, kMutate, kMutate, kDrop,   kDrop,
                                     kCollect, kStep,   kStep,   kCycle};

class Run {
 public:
  // No address is reused, so a stale one cannot pass for a new object's.
  Run(TestedTypes types, bool narrate)
      : types_(types), narrate_(narrate), heap_({}, {.quarantine = true, .keep_pages = true}) {
    inspector_.SetStack({});
  }

  void Execute(Operation operation, std::size_t subject, std::uint64_t seed) {
    std::vector<void*> objects;
    for (const BlockInfo& block : reachable_) {
      if (!block.is_array) objects.push_back(AddressIn<void>(block.payload));
    }
    Choices choices(seed, objects);
    if (operation == kMake) Make(types_[subject % types_.size()], choices);
    if (operation == kMutate) Mutate(subject, choices);
    if (operation == kDrop) Drop(subject);
    if (operation >= kCollect) Collect(operation, subject);
    Check(operation >= kCollect);
  }

 private:
  struct Part {
    const TestedType* type;
    void* address;
  };

  void Narrate(const std::string& line) const {
    if (narrate_) std::fprintf(stderr, "  %s\n", line.c_str());
  }

  // A tuned heap numbers its objects from one.
  std::string Name(const void* object) {
    const BlockInfo block = inspector_.Describe(reinterpret_cast<Word>(object));
    return std::string(block.type->name) + " #" +
           std::to_string(IdentityOf(PointerTo(object).bits));
  }

  // Each reachable object as each listed type that it is or derives from.
  [[nodiscard]] std::vector<Part> ListedParts() const {
    std::vector<Part> parts;
    for (const BlockInfo& block : reachable_) {
      if (block.is_array) continue;
      for (const TestedType& type : types_) {
        void* const address = block.type->FindSubobject(AddressIn<void>(block.payload), *type.info);
        if (address != nullptr) parts.push_back({&type, address});
      }
    }
    return parts;
  }

  void Make(const TestedType& type, Choices& choices) {
    if (type.make == nullptr) return;
    const std::size_t root = made_++ % kRoots;
    Narrate("make a " + std::string(type.info->name) + " in root " + std::to_string(root));
    const void* const object = type.make(choices);
    roots_[root] = PtrFromThis(static_cast<const std::byte*>(object));
    if (object != nullptr) Narrate("  it is " + Name(object));
  }

  void Mutate(std::size_t subject, Choices& choices) {
    const std::vector<Part> parts = ListedParts();
    if (parts.empty()) return;
    const Part part = parts[subject % parts.size()];
    Narrate("mutate " + Name(part.address));
    part.type->mutate(part.address, choices);
  }

  void Drop(std::size_t subject) {
    if (made_ == 0) return;
    const std::size_t root = subject % std::min(made_, kRoots);
    Narrate("drop root " + std::to_string(root));
    roots_[root].Reset();
  }

  void Collect(Operation operation, std::size_t subject) {
    for (const BlockInfo& block : reachable_) places_[block.payload] = block;
    if (operation == kCollect) {
      Narrate("collect, moving all");
      return Memory::Collect({.move_all = true});
    }
    Narrate(operation == kStep ? "step, moving all" : "step to the end of a cycle, moving all");
    inspector_.StartCycle(MovePolicy::kAll);
    inspector_.StepWork(1 + subject % 8);
    while (operation == kCycle && inspector_.GetPhase() != Phase::kIdle) inspector_.StepWork(1024);
  }

  // A dead object's place counts once its destructor has run, since that may erase its address.
  void CheckOldPlaces() {
    std::erase_if(places_, [&](const auto& entry) {
      const BlockState state = inspector_.Describe(entry.first).state;
      if (state == BlockState::kLive || state == BlockState::kDead) return false;
      for (const BlockInfo& block : reachable_) CheckNoneNames(entry.second, block);
      return true;
    });
  }

  // The invariants come last, so that they read nothing that is known to be stale.
  void Check(bool collected) {
    reachable_ = FindReachable(inspector_, roots_);
    for (const BlockInfo& block : reachable_) {
      if (audited_.insert(block.type).second) CheckAllIsListed(block, types_);
    }
    if (collected) {
      if (const VerifyResult heap = GetCollector().Verify(); !heap) FailTypeCheck(heap.message);
      CheckOldPlaces();
    }
    for (const Part& part : ListedParts()) {
      if (part.type->holds == nullptr || part.type->holds(part.address)) continue;
      FailTypeCheck("the invariant of " + std::string(part.type->info->name) +
                    " does not hold for " + Name(part.address) + ".");
    }
    // An invariant may have changed the graph.
    reachable_ = FindReachable(inspector_, roots_);
  }

  const TestedTypes types_;
  const bool narrate_;
  ScopedHeap heap_;
  Inspector inspector_{heap_};
  std::array<RootPtr<const std::byte>, kRoots> roots_;
  std::size_t made_ = 0;
  std::vector<BlockInfo> reachable_;
  std::map<std::uintptr_t, BlockInfo> places_;  // Where objects have been at a safe point.
  std::set<const Reflection::TypeInfo*> audited_;
};

}  // namespace

void RunTypeProgram(TestedTypes types, std::span<const std::uint8_t> input, bool narrate) {
  if (std::ranges::none_of(types, &TestedType::make)) {
    FailTypeCheck("every listed type is abstract, so there is nothing to check.");
  }
  Run run(types, narrate);
  input = input.first(std::min(input.size(), kMostOperations * kOperationBytes));
  for (; input.size() >= kOperationBytes; input = input.subspan(kOperationBytes)) {
    std::uint64_t seed = 0;
    std::memcpy(&seed, input.data(), kOperationBytes);
    run.Execute(kOperations[input[0] % std::size(kOperations)], input[1], seed);
  }
  run.Execute(kCollect, 0, 0);
}

}  // namespace Memory::Detail
