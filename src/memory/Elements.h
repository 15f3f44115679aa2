#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>

#include "memory/Barrier.h"

// The elements of a managed array or a Vector.
namespace Memory::Detail {

// Null for a pointer with no target.
[[gnu::always_inline]] inline ArrayPrefix* AccessArray(Word bits) {
  return HasTarget(bits) ? reinterpret_cast<ArrayPrefix*>(Access(bits)) : nullptr;
}

template <class T>
T* ElementsOf(ArrayPrefix* array) {
  return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(array) + ElementsOffset(alignof(T)));
}

inline void CheckIndex(std::size_t index, std::size_t size) {
  if (index >= size) [[unlikely]]
    ReportBadIndex(index, size);
}

// A plain pointer, in a class so that expressions such as `--v.end()` compile.
template <class T>
class ElementIterator {
 public:
  using iterator_concept = std::contiguous_iterator_tag;
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_cv_t<T>;
  using element_type = T;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  ElementIterator() = default;
  explicit ElementIterator(T* element) : element_(element) {}
  operator ElementIterator<const T>() const
    requires(!std::is_const_v<T>)
  {
    return ElementIterator<const T>(element_);
  }

  T* operator->() const { return element_; }
  T& operator*() const { return *element_; }
  T& operator[](difference_type steps) const { return element_[steps]; }

  ElementIterator& operator+=(difference_type steps) {
    element_ += steps;
    return *this;
  }
  ElementIterator& operator-=(difference_type steps) { return *this += -steps; }
  ElementIterator& operator++() { return *this += 1; }
  ElementIterator& operator--() { return *this -= 1; }
  ElementIterator operator++(int) { return ElementIterator(element_++); }
  ElementIterator operator--(int) { return ElementIterator(element_--); }

  friend ElementIterator operator+(ElementIterator at, difference_type n) { return at += n; }
  friend ElementIterator operator+(difference_type n, ElementIterator at) { return at += n; }
  friend ElementIterator operator-(ElementIterator at, difference_type n) { return at -= n; }
  friend difference_type operator-(ElementIterator left, ElementIterator right) {
    return left.element_ - right.element_;
  }
  friend bool operator==(ElementIterator left, ElementIterator right) = default;
  friend std::strong_ordering operator<=>(ElementIterator left, ElementIterator right) = default;

 private:
  T* element_ = nullptr;
};

}  // namespace Memory::Detail
