#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>

#include "memory/Barrier.h"
#include "reflection/Classify.h"

// Access to a managed array. A large one is scanned in slices, so the barrier is per element.
namespace Memory::Detail {

template <class T>
T* ElementsOf(ArrayPrefix* array) {
  return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(array) + ElementsOffset(alignof(T)));
}

inline void CheckIndex(std::size_t index, std::size_t size) {
  if (index >= size) [[unlikely]]
    ReportBadIndex(index, size);
}

template <class T>
T* ElementAt(ArrayPrefix* array, std::size_t index) {
  if constexpr (Reflection::Detail::kHoldsPointers<T>) {
    if (!IsOpen(reinterpret_cast<Word>(array))) [[unlikely]]
      OpenElement(array, index);
    return Materialise(ElementsOf<T>(array) + index);
  } else {
    return ElementsOf<T>(array) + index;
  }
}

// Opens the elements in [first, end) until the next safe point, and gives element zero.
template <class T>
T* OpenElements(ArrayPrefix* array, std::size_t first, std::size_t end) {
  if constexpr (Reflection::Detail::kHoldsPointers<T>) {
    if (!IsOpen(reinterpret_cast<Word>(array))) [[unlikely]]
      OpenRange(array, first, end);
  }
  return ElementsOf<T>(array);
}

template <class T>
T* OpenElements(ArrayPrefix* array, std::size_t first = 0) {
  return OpenElements<T>(array, first, array->size);
}

// A raw pointer that reaches every element, for as long as the stack or a pin holds it.
template <class T>
T* ExposeElements(Word bits) {
  if (!HasTarget(bits)) return nullptr;
  auto* array = reinterpret_cast<ArrayPrefix*>(Open(bits));
  if constexpr (Reflection::Detail::kHoldsPointers<T>) {
    constexpr std::size_t kMostOverhead = kHeaderSize + ElementsOffset(alignof(T)) + alignof(T);
    const std::size_t most_bytes = kMostOverhead + RoundUp(array->capacity * sizeof(T), kGranule);
    if (most_bytes > ThisThread().largest_small_block) NoteExposed(array);
  }
  return ElementsOf<T>(array);
}

// Random access but not contiguous, so that no algorithm can step round the barrier.
template <class T>
class ElementIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  ElementIterator() = default;
  ElementIterator(ArrayPrefix* array, std::size_t index)
      : array_(array), index_(static_cast<difference_type>(index)) {}
  operator ElementIterator<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {array_, static_cast<std::size_t>(index_)};
  }

  T* operator->() const { return ElementAt<T>(array_, static_cast<std::size_t>(index_)); }
  T& operator*() const { return *operator->(); }
  T& operator[](difference_type steps) const { return *(*this + steps); }

  ElementIterator& operator+=(difference_type steps) {
    index_ += steps;
    return *this;
  }
  ElementIterator& operator-=(difference_type steps) { return *this += -steps; }
  ElementIterator& operator++() { return *this += 1; }
  ElementIterator& operator--() { return *this -= 1; }
  ElementIterator operator++(int) { return ++*this - 1; }
  ElementIterator operator--(int) { return --*this + 1; }

  friend ElementIterator operator+(ElementIterator at, difference_type n) { return at += n; }
  friend ElementIterator operator+(difference_type n, ElementIterator at) { return at += n; }
  friend ElementIterator operator-(ElementIterator at, difference_type n) { return at -= n; }
  friend difference_type operator-(ElementIterator left, ElementIterator right) {
    return left.index_ - right.index_;
  }
  friend bool operator==(ElementIterator left, ElementIterator right) {
    return left.index_ == right.index_;
  }
  friend std::strong_ordering operator<=>(ElementIterator left, ElementIterator right) {
    return left.index_ <=> right.index_;
  }

 private:
  ArrayPrefix* array_ = nullptr;
  difference_type index_ = 0;
};

}  // namespace Memory::Detail
