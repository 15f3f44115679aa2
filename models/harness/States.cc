#include "models/harness/States.h"

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "models/harness/Outcome.h"
#include "models/program/Operations.h"
#include "models/reference/TypeRules.h"

namespace Models {
namespace {

constexpr size_t kPhases = std::size(kPhaseNames);
constexpr size_t kRegisterKinds = 4;
constexpr size_t kScripts = std::size(kScriptNames);

constexpr Words kHolderNames = {"root",           "local",  "pin",
                                "weak pointer",   "member", "pointer to a second base",
                                "storage pointer"};
constexpr Words kMomentNames = {"constructor", "destructor", "move constructor"};
constexpr Words kEventNames = {
    "an object fills its region exactly",
    "an object leaves its region nearly full",
    "an object does not fit what is left of its region",
    "a large block survives",
    "the heap limit refuses an allocation",
    "an injected failure refuses an allocation",
    "an injected failure hits the collector",
    "a constructor throws",
    "an oversized array is refused",
    "locking a reachable object",
    "locking brings back an unreachable object",
    "locking a dead object",
    "locking an expired object",
    "a destructor reads a survivor",
    "a destructor reads a dying object",
    "a cycle begins with junk on the stack",
    "a young cycle keeps all that was stored in containers",
    "a movable object is held in place while others move",
    "an array or a Vector's storage moves",
    "a Vector's storage stays with its owner",
    "a thread parks for a stop",
    "a thread joins or wakes into a stop",
    "an object moves while a thread is blocked",
    "a step gives up on a late thread",
    "another thread runs between the pieces of a safe point",
    "another thread runs while a destructor does",
    "a fiber resumes on another thread",
    "a container reaches an object through a raw address while marking",
    "a destructor reads its own Vector or calls its own Function",
    "a destructor hands its Vector or Function to a survivor",
    "a stress mode finishes a cycle outside Step",
    "storage is held by the stack alone",
};
static_assert(std::size(kHolderNames) == kHolders && std::size(kMomentNames) == kMoments);
static_assert(std::size(kEventNames) == static_cast<size_t>(Event::kStorageOutlivedOwner) + 1);

template <class Enum>
constexpr size_t Index(Enum value) {
  return static_cast<size_t>(value);
}

// Each group of states is a run of numbers. Only states that can occur get one.
struct Catalogue {
  Catalogue() {
    for (const OperationInfo& info : AllOperations()) AddForEachPhase(info.name);
    registers = names.size();
    for (size_t kind = 0; kind < kRegisterKinds; ++kind) {
      AddForEachPhase(fmt::format("using a {}", kHolderNames[kind]));
    }
    for (size_t holder = 0; holder < kHolders; ++holder) {
      if (holder == Index(Holder::kPin)) continue;
      stale[holder] = Add("a {} names a marker", kHolderNames[holder]);
    }
    stale[Index(Holder::kPin)] = stale[Index(Holder::kRoot)];
    scripts = names.size();
    for (const std::string_view moment : kMomentNames) {
      for (const std::string_view script : kScriptNames) Add("{} script: {}", moment, script);
    }
    for (size_t type = 0; type < kObjectTypes; ++type) AddType(static_cast<ObjectType>(type));
    events = names.size();
    for (const std::string_view event : kEventNames) Add("{}", event);
  }

  template <class... Args>
  size_t Add(fmt::format_string<Args...> format, Args&&... args) {
    names.push_back(fmt::format(format, std::forward<Args>(args)...));
    return names.size() - 1;
  }
  void AddForEachPhase(std::string_view what) {
    for (const std::string_view phase : kPhaseNames) Add("{} during {}", what, phase);
  }
  void AddType(ObjectType type) {
    const std::string_view name = kTypeNames[Index(type)];
    survived[Index(type)] = Add("{} survives a safe point", name);
    if (!RulesOf(type).may_move) return;
    moved[Index(type)] = Add("{} moves in one cycle", name);
    Add("{} moves in two cycles", name);
  }

  std::vector<std::string> names;
  size_t registers;
  size_t scripts;
  size_t events;
  std::array<size_t, kHolders> stale = {};
  std::array<size_t, kObjectTypes> survived = {};
  std::array<size_t, kObjectTypes> moved = {};
};

const Catalogue& TheCatalogue() {
  static const Catalogue catalogue;
  return catalogue;
}

}  // namespace

size_t OperationState(Opcode code, Phase phase) { return Index(code) * kPhases + Index(phase); }

size_t RegisterState(RegisterKind kind, Phase phase) {
  return TheCatalogue().registers + Index(kind) * kPhases + Index(phase);
}

size_t StalePointerState(Holder holder) { return TheCatalogue().stale[Index(holder)]; }

size_t ScriptState(Moment moment, Script script) {
  return TheCatalogue().scripts + Index(moment) * kScripts + Index(script);
}

size_t MovedState(ObjectType type, bool by_steps) {
  return TheCatalogue().moved[Index(type)] + (by_steps ? 1 : 0);
}

size_t SurvivedState(ObjectType type) { return TheCatalogue().survived[Index(type)]; }

size_t EventState(Event event) { return TheCatalogue().events + Index(event); }

size_t StateCount() { return TheCatalogue().names.size(); }

std::string StateName(size_t state) { return TheCatalogue().names.at(state); }

Coverage& Coverage::operator+=(const Coverage& other) {
  operations += other.operations;
  effective_operations += other.effective_operations;
  collections += other.collections;
  steps += other.steps;
  objects_created += other.objects_created;
  objects_moved += other.objects_moved;
  states |= other.states;
  return *this;
}

}  // namespace Models
