#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <type_traits>
#include <utility>

namespace Memory::Internal {

// Every internal allocation asks this first, so that tests can fail each one in turn.
class FaultInjector {
 public:
  void Arm(std::uint64_t nth, bool from_then_on) {
    countdown_ = nth;
    from_then_on_ = from_then_on;
  }

  [[nodiscard]] bool Allows() {
    if (countdown_ == 0) return true;
    if (countdown_ > 1) {
      --countdown_;
      return true;
    }
    if (!from_then_on_) countdown_ = 0;
    ++failures_;
    return false;
  }

  [[nodiscard]] std::uint64_t Failures() const { return failures_; }

 private:
  std::uint64_t countdown_ = 0;
  std::uint64_t failures_ = 0;
  bool from_then_on_ = false;
};

// A growing list whose user carries on when there is no memory for it.
template <class T>
class ScratchList {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit ScratchList(FaultInjector& faults) : faults_(faults) {}
  ~ScratchList() { std::free(static_cast<void*>(items_)); }
  ScratchList(const ScratchList&) = delete;
  ScratchList& operator=(const ScratchList&) = delete;

  [[nodiscard]] bool Push(T item) {
    if (size_ == capacity_) {
      const std::size_t capacity = 2 * capacity_ + 16;
      const std::size_t bytes = capacity * sizeof(T);
      void* grown = faults_.Allows() ? std::realloc(static_cast<void*>(items_), bytes) : nullptr;
      if (grown == nullptr) return false;
      items_ = static_cast<T*>(grown);
      capacity_ = capacity;
    }
    items_[size_++] = item;
    return true;
  }

  [[nodiscard]] std::span<T> Items() const { return {items_, size_}; }
  void Truncate(std::size_t size) { size_ = size; }

 private:
  FaultInjector& faults_;
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace Memory::Internal
