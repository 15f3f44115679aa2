#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "fuzz/stress/Objects.h"

namespace Stress {

// What one thread hands to another. It may be copied and dropped on any thread.
struct Parcel {
  Parcel() = default;
  Parcel(Memory::ObjectPtr<Node> node, bool strong, bool pinned);
  // For a joined thread. Null if only the weak pointer was given, and its target has died.
  [[nodiscard]] Memory::ObjectPtr<Node> Open() const;

  Memory::RootPtr<Node> root;
  Memory::PinnedPtr<Node> pin;
  Memory::WeakPtr<Node> weak;
  const Node* pinned_at = nullptr;
  std::uint64_t id = 0;
  std::size_t hash = 0;
};

// What the threads share. A busy box is passed over: its holder may be waiting to join.
class Board {
 public:
  static constexpr std::size_t kTableSize = 8192;

  void Swap(std::uint64_t choice, Parcel& parcel);
  Parcel Copy(std::uint64_t choice);

  // A large array. Each element belongs to one thread, so threads meet in every slice with no lock.
  const Memory::RootPtr<Link[]> table = Memory::MakeArray<Link>(kTableSize);
  Counter actions;
  Counter joins;
  std::atomic<bool> closing = false;

 private:
  struct Box {
    std::mutex mutex;
    Parcel parcel;
  };

  std::array<Box, 32> boxes_;
};

}  // namespace Stress
