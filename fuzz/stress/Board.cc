#include "fuzz/stress/Board.h"

#include <utility>

namespace Stress {

Parcel::Parcel(Memory::ObjectPtr<Node> node, bool strong, bool pinned)
    : weak(node), id(node->id), hash(std::hash<Memory::WeakPtr<Node>>()(weak)) {
  if (strong) root = node;
  if (pinned) pin = node;
  pinned_at = pin.Get();
}

Memory::ObjectPtr<Node> Parcel::Open() const {
  const Memory::ObjectPtr<Node> node = weak.Lock();
  Require(!root || (root == node && root->id == id), "a root and its weak pointer agree");
  Require(pin.Get() == pinned_at && (!pin || pin == node), "a pinned object stays put");
  Require(!node || node->id == id, "a weak pointer names its own target");
  Require(id == 0 || std::hash<Memory::WeakPtr<Node>>()(weak) == hash,
          "a weak pointer's hash outlasts moves and death");
  return node;
}

void Board::Swap(std::uint64_t choice, Parcel& parcel) {
  Box& box = boxes_[choice % boxes_.size()];
  if (const std::unique_lock lock(box.mutex, std::try_to_lock); lock) std::swap(box.parcel, parcel);
}

Parcel Board::Copy(std::uint64_t choice) {
  Box& box = boxes_[choice % boxes_.size()];
  const std::unique_lock lock(box.mutex, std::try_to_lock);
  return lock ? box.parcel : Parcel();
}

}  // namespace Stress
