#include "properties/explore/Mutation.h"

#include <algorithm>

namespace Explore {
namespace {

using Models::Opcode;

constexpr uint64_t kSourceHolder = Models::kFirstLocal;
constexpr uint64_t kTargetHolder = Models::kFirstLocal + 1;
constexpr uint64_t kValue = Models::kFirstLocal + 2;

uint8_t TargetOf(const Graph& graph, Place place) {
  if (place.field != Place::kRoot) return graph.targets[place.index][place.field];
  return Has(graph.roots, place.index) ? place.index : kNowhere;
}

// Breadth first, so the first place that holds an object ends a shortest path to it.
std::vector<Place> ReachablePlaces(const Graph& graph) {
  std::vector<Place> places = {{.index = kMaxObjects}};
  for (size_t root = 0; root < graph.size; ++root) {
    if (Has(graph.roots, root)) places.push_back({.index = static_cast<uint8_t>(root)});
  }
  ObjectSet seen = 1U << kNowhere;
  for (size_t next = 0; next < places.size(); ++next) {
    const uint8_t object = TargetOf(graph, places[next]);
    if (Has(seen, object)) continue;
    seen |= 1U << object;
    for (size_t field = 0; field < kFields; ++field) {
      places.push_back({object, static_cast<uint8_t>(field)});
    }
  }
  return places;
}

uint64_t HandoverOf(Mutation::Kind kind) {
  using enum Models::Handover;
  return static_cast<uint64_t>(kind == Mutation::kSwapContainers ? kSwap : kMove);
}

class Writer {
 public:
  Writer(const Graph& graph, Operations& operations)
      : graph_(graph), places_(ReachablePlaces(graph)), operations_(operations) {}

  // Gives the register through which the place is used: its root, or one that holds its object.
  uint64_t Reach(Place place, uint64_t local) {
    if (place.field == Place::kRoot) return place.index;
    const Place way = *std::ranges::find(places_, place.index,
                                         [&](Place each) { return TargetOf(graph_, each); });
    return Read(way, Reach(way, local), local);
  }

  // Gives the register that holds the place's value.
  uint64_t Read(Place place, uint64_t holder, uint64_t local) {
    if (place.field == Place::kRoot) return holder;
    Define(local, {Opcode::kLoad, {local, holder, place.field}});
    return local;
  }

  uint64_t New(Models::ObjectType type) {
    Define(kValue, {Opcode::kNew, {kValue, static_cast<uint64_t>(type)}});
    return kValue;
  }

  // Keeps what a root holds, for use after the root is overwritten.
  uint64_t Keep(uint64_t root, uint64_t local) {
    Define(local, {Opcode::kCopy, {local, root}});
    return local;
  }

  void Write(Place place, uint64_t holder, uint64_t value) {
    operations_.push_back(place.field == Place::kRoot
                              ? Models::Operation{Opcode::kCopy, {holder, value}}
                              : Models::Operation{Opcode::kStore, {holder, place.field, value}});
  }

  void Clear(Place place, uint64_t holder) {
    operations_.push_back(place.field == Place::kRoot
                              ? Models::Operation{Opcode::kDrop, {holder}}
                              : Models::Operation{Opcode::kClear, {holder, place.field}});
  }

  // Address i is that of object i, and may be used only while that is reachable. So a move clears
  // its source first, when all that it cuts off is still held by the value.
  void MutateRaw(const Mutation& mutation, Models::ObjectType type) {
    const auto [kind, to, from] = mutation;
    if (kind >= Mutation::kMoveContainer) {
      operations_.push_back({Opcode::kTrade, {to.index, from.index, HandoverOf(kind)}});
    } else if (kind == Mutation::kClear) {
      ClearRaw(to);
    } else {
      if (kind == Mutation::kNew) {
        New(type);
      } else if (from.field == Place::kRoot) {
        Keep(from.index, kValue);
      } else {
        Define(kValue, {Opcode::kPeek, {kValue, from.index, from.field}});
      }
      if (kind == Mutation::kMove) ClearRaw(from);
      if (to.field == Place::kRoot) return Write(to, to.index, kValue);
      operations_.push_back({Opcode::kPoke, {to.index, to.field, kValue}});
    }
  }

  void DropLocals() {
    for (const uint64_t local : {kSourceHolder, kTargetHolder, kValue}) {
      if (Has(defined_, local)) operations_.push_back({Opcode::kDrop, {local}});
    }
  }

 private:
  void ClearRaw(Place place) {
    if (place.field == Place::kRoot) return Clear(place, place.index);
    constexpr auto kClear = static_cast<uint64_t>(Models::Poke::kClear);
    operations_.push_back({Opcode::kPoke, {place.index, place.field, 0, kClear}});
  }

  void Define(uint64_t local, const Models::Operation& operation) {
    operations_.push_back(operation);
    defined_ |= 1U << local;
  }

  const Graph& graph_;
  const std::vector<Place> places_;
  Operations& operations_;
  unsigned defined_ = 0;
};

}  // namespace

std::vector<Mutation> AllMutations(const Graph& graph) {
  const std::vector<Place> places = ReachablePlaces(graph);
  std::vector<Mutation> mutations;
  for (const Place to : places) {
    if (TargetOf(graph, to) != kNowhere) mutations.push_back({Mutation::kClear, to});
    mutations.push_back({Mutation::kNew, to});
    for (const Place from : places) {
      if (from == to || TargetOf(graph, from) == kNowhere) continue;
      mutations.push_back({Mutation::kCopy, to, from});
      mutations.push_back({Mutation::kMove, to, from});
    }
  }
  return mutations;
}

std::vector<Mutation> AllTransfers(const Graph& graph) {
  const std::vector<Place> places = ReachablePlaces(graph);
  std::vector<Mutation> mutations;
  for (const Place to : places) {
    for (const Place from : places) {
      if (to.field != 0 || from.field != 0 || to == from) continue;
      mutations.push_back({Mutation::kMoveContainer, to, from});
      if (to.index < from.index) mutations.push_back({Mutation::kSwapContainers, to, from});
    }
  }
  return mutations;
}

void AppendMutation(const Graph& graph, const Mutation& mutation, const Scenario& scenario,
                    Operations& operations) {
  const auto [kind, to, from] = mutation;
  Writer writer(graph, operations);
  if (scenario.through_raw_addresses) {
    writer.MutateRaw(mutation, scenario.type);
    return writer.DropLocals();
  }
  const uint64_t target = writer.Reach(to, kTargetHolder);
  if (kind == Mutation::kClear) {
    writer.Clear(to, target);
  } else if (kind == Mutation::kNew) {
    writer.Write(to, target, writer.New(scenario.type));
  } else if (kind >= Mutation::kMoveContainer) {
    const uint64_t source = writer.Reach(from, kSourceHolder);
    operations.push_back({Opcode::kTransfer, {target, source, HandoverOf(kind)}});
  } else {
    uint64_t source = writer.Reach(from, kSourceHolder);
    if (to == Place{.index = static_cast<uint8_t>(source)}) {
      source = writer.Keep(source, kSourceHolder);
    }
    writer.Write(to, target, writer.Read(from, source, kValue));
    if (kind == Mutation::kMove) writer.Clear(from, source);
  }
  writer.DropLocals();
}

}  // namespace Explore
