#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "models/allocator/Program.h"

namespace AllocatorModel {

struct Lifetimes {
  std::size_t constructed = 0;
  std::size_t destroyed = 0;
};

// Counted by the objects that Create makes on this thread.
Lifetimes& ThreadLifetimes();

struct Created {
  const void* address = nullptr;                  // Of the whole object, or of the first element.
  std::vector<std::span<std::uint8_t>> payloads;  // Bytes that the caller may write.
  std::function<void()> destroy;
};

// Makes real objects through the public interface, by the operation's route. It may throw.
Created Create(const Operation& op);

}  // namespace AllocatorModel
