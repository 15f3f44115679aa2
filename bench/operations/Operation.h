#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "memory/Memory.h"

namespace Bench {

// Prepares `size` items, then calls Time once and gives its result.
using Trial = double(std::size_t size);

struct Operation {
  std::string_view name;
  Trial* ours;
  Trial* twin = nullptr;  // The same work with the standard library.
};

std::span<const Operation> PointerOperations();
std::span<const Operation> ContainerOperations();
std::span<const Operation> CollectorOperations();

// The seconds that `work` takes. Instructions are counted over the same call.
double TimeCall(void (*work)(const void*), const void* context);

template <class Work>
double Time(const Work& work) {
  return TimeCall([](const void* context) { (*static_cast<const Work*>(context))(); }, &work);
}

template <class Body>
double TimeEach(std::size_t size, const Body& body) {
  return Time([&] {
    for (std::size_t index = 0; index < size; ++index) body(index);
  });
}

// Keeps the optimiser from dropping the work that made `value`.
template <class T>
void Use(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

struct Node {
  Memory::ObjectPtr<Node> next;
  long value = 1;

  [[nodiscard]] long Add(long amount) const { return value + amount; }
  MEMORY_REFLECT(Node, next, value);
  MEMORY_MOVABLE(Node);
};

// The two families of pointer, so that an operation and its twin are one template.
struct Managed {
  template <class T>
  using Ptr = Memory::ObjectPtr<T>;
  template <class T>
  using Root = Memory::RootPtr<T>;
  template <class T>
  using Weak = Memory::WeakPtr<T>;

  template <class T>
  static Ptr<T> Make() {
    return Memory::MakePtr<T>();
  }
  template <class T>
  static Ptr<T[]> MakeArray(std::size_t size) {
    return Memory::MakeArray<T>(size);
  }
  template <class T>
  static Ptr<T> Lock(const Weak<T>& weak) {
    return weak.Lock();
  }
  template <class To, class From>
  static Ptr<To> Cast(const Ptr<From>& pointer) {
    return Memory::Cast<To>(pointer);
  }
};

struct Standard {
  template <class T>
  using Ptr = std::shared_ptr<T>;
  template <class T>
  using Root = std::shared_ptr<T>;
  template <class T>
  using Weak = std::weak_ptr<T>;

  template <class T>
  static Ptr<T> Make() {
    return std::make_shared<T>();
  }
  template <class T>
  static Ptr<T[]> MakeArray(std::size_t size) {
    return std::make_shared<T[]>(size);
  }
  template <class T>
  static Ptr<T> Lock(const Weak<T>& weak) {
    return weak.lock();
  }
  template <class To, class From>
  static Ptr<To> Cast(const Ptr<From>& pointer) {
    return std::dynamic_pointer_cast<To>(pointer);
  }
};

// Pointers to `size` new objects.
template <class Pointer, class Family = Managed, class T = Node>
std::vector<Pointer> MakeMany(std::size_t size) {
  std::vector<Pointer> pointers(size);
  for (Pointer& pointer : pointers) pointer = Family::template Make<T>();
  return pointers;
}

}  // namespace Bench
