#include "models/explain/Frame.h"

#include <nlohmann/json.hpp>

namespace Models {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GraphEdge, slot, to, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GraphNode, name, state, is_storage, edges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WrongEdge, from, real, expected)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PoolBlock, pool, offset, bytes, state, object)

namespace {

template <class Map>
Json Changes(const Map& before, const Map& after) {
  Json changes = Json::object();
  auto old = before.begin();
  for (const auto& [key, value] : after) {
    for (; old != before.end() && old->first < key; ++old) changes[std::to_string(old->first)] = {};
    const bool existed = old != before.end() && old->first == key;
    if (!existed || old->second != value) changes[std::to_string(key)] = value;
    if (existed) ++old;
  }
  for (; old != before.end(); ++old) changes[std::to_string(old->first)] = {};
  return changes;
}

}  // namespace

std::string FrameBetween(const Snapshot& before, const Snapshot& after) {
  const Json frame = {{"phase", after.phase},
                      {"model", Changes(before.model, after.model)},
                      {"real", Changes(before.real, after.real)},
                      {"blocks", Changes(before.blocks, after.blocks)},
                      {"wrong", after.wrong}};
  return frame.dump() + '\n';
}

}  // namespace Models
