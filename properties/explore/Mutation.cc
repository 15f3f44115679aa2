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

  void DropLocals() {
    for (const uint64_t local : {kSourceHolder, kTargetHolder, kValue}) {
      if (Has(defined_, local)) operations_.push_back({Opcode::kDrop, {local}});
    }
  }

 private:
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

void AppendMutation(const Graph& graph, const Mutation& mutation, Models::ObjectType type,
                    Operations& operations) {
  const auto [kind, to, from] = mutation;
  Writer writer(graph, operations);
  const uint64_t target = writer.Reach(to, kTargetHolder);
  if (kind == Mutation::kClear) {
    writer.Clear(to, target);
  } else if (kind == Mutation::kNew) {
    writer.Write(to, target, writer.New(type));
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
