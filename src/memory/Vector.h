#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <new>
#include <type_traits>
#include <utility>

#include "memory/MakePtr.h"

namespace Memory {

// A vector stored in the managed heap: it compacts, needs no destructor and is traced in pieces.
// Like an ObjectPtr, it is a reflected member of a managed object, or a local.
template <class T>
class Vector {
 public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using iterator = Detail::ElementIterator<T>;
  using const_iterator = Detail::ElementIterator<const T>;

  Vector() = default;
  explicit Vector(size_type count) { resize(count); }
  Vector(size_type count, const T& value) { resize(count, value); }
  Vector(std::initializer_list<T> values) : Vector(values.begin(), values.end()) {}
  template <std::input_iterator Iterator>
  Vector(Iterator first, Iterator last) {
    if constexpr (std::sized_sentinel_for<Iterator, Iterator>) {
      const auto count = static_cast<size_type>(last - first);
      if (count == 0) return;
      storage_ = Detail::BuildArray<T>(count, count, [&](void* place) {
        ::new (place) T(*first);
        ++first;
      });
    } else {
      for (; first != last; ++first) emplace_back(*first);
    }
  }
  Vector(const Vector& other) {
    const size_type count = other.size();
    if (count == 0) return;
    const T* from = Detail::OpenElements<T>(other.Array());
    storage_ = Detail::BuildArray<T>(count, count, [&](void* place) { ::new (place) T(*from++); });
  }
  Vector(Vector&& other) noexcept : storage_(std::exchange(other.storage_, nullptr)) {}
  Vector& operator=(Vector other) noexcept {
    swap(other);
    return *this;
  }
  ~Vector() = default;

  [[nodiscard]] size_type size() const { return storage_.size(); }
  [[nodiscard]] size_type capacity() const {
    const Detail::ArrayPrefix* array = Array();
    return array != nullptr ? array->capacity : 0;
  }
  [[nodiscard]] bool empty() const { return size() == 0; }

  T& operator[](size_type index) { return storage_[index]; }
  const T& operator[](size_type index) const { return storage_[index]; }
  T& front() { return storage_[0]; }
  [[nodiscard]] const T& front() const { return storage_[0]; }
  T& back() { return storage_[size() - 1]; }
  [[nodiscard]] const T& back() const { return storage_[size() - 1]; }
  // The only pointer that may be stepped from one element to the next.
  T* data() { return storage_.Get(); }
  [[nodiscard]] const T* data() const { return storage_.Get(); }

  iterator begin() { return storage_.begin(); }
  iterator end() { return storage_.end(); }
  [[nodiscard]] const_iterator begin() const { return storage_.begin(); }
  [[nodiscard]] const_iterator end() const { return storage_.end(); }
  [[nodiscard]] const_iterator cbegin() const { return begin(); }
  [[nodiscard]] const_iterator cend() const { return end(); }
  auto rbegin() { return std::reverse_iterator(end()); }
  auto rend() { return std::reverse_iterator(begin()); }
  [[nodiscard]] auto rbegin() const { return std::reverse_iterator(end()); }
  [[nodiscard]] auto rend() const { return std::reverse_iterator(begin()); }

  void push_back(const T& value) { emplace_back(value); }
  void push_back(T&& value) { emplace_back(std::move(value)); }

  template <class... Args>
  T& emplace_back(Args&&... args) {
    const Detail::NoSafePoints no_safe_points;
    Detail::ArrayPrefix* array = Array();
    if (array != nullptr && array->size < array->capacity) [[likely]]
      return Append(array, std::forward<Args>(args)...);
    T value(std::forward<Args>(args)...);  // The arguments may name an element that is to move.
    Grow(size() + 1);
    return Append(Array(), std::move_if_noexcept(value));
  }

  template <class... Args>
  iterator emplace(const_iterator position, Args&&... args) {
    const Detail::NoSafePoints no_safe_points;
    const difference_type index = position - cbegin();
    emplace_back(std::forward<Args>(args)...);
    Detail::ArrayPrefix* array = Array();
    T* first = Detail::OpenElements<T>(array, static_cast<size_type>(index)) + index;
    T* hole = Detail::ElementsOf<T>(array) + array->size - 1;
    if (hole != first) {
      T value(std::move(*hole));
      for (; hole != first; --hole) *hole = std::move(hole[-1]);
      *hole = std::move(value);
    }
    return begin() + index;
  }
  iterator insert(const_iterator position, T value) { return emplace(position, std::move(value)); }

  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const Detail::NoSafePoints no_safe_points;
    const iterator result = begin() + (first - cbegin());
    if (first == last) return result;
    Detail::ArrayPrefix* array = Array();
    const auto index = static_cast<size_type>(first - cbegin());
    const auto erased = static_cast<size_type>(last - first);
    const size_type left = array->size - erased;
    T* elements = Detail::OpenElements<T>(array, index);
    for (size_type at = index; at < left; ++at) elements[at] = std::move(elements[at + erased]);
    Truncate(array, left);
    return result;
  }

  void pop_back() {
    if constexpr (kChecked) Detail::CheckIndex(0, size());
    Detail::ArrayPrefix* array = Array();
    Truncate(array, array->size - 1);
  }
  void clear() { Truncate(Array(), 0); }

  void resize(size_type count) {
    Resize(count, [](void* place) { ::new (place) T(); });
  }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it may name an element that is to move.
  void resize(size_type count, T value) {
    Resize(count, [&](void* place) { ::new (place) T(value); });
  }

  void reserve(size_type count) {
    if (count > capacity()) Reallocate(count);
  }
  void shrink_to_fit() {
    if (empty()) {
      storage_.Reset();
    } else if (size() < capacity()) {
      Reallocate(size());
    }
  }

  void swap(Vector& other) noexcept { std::swap(storage_, other.storage_); }
  friend void swap(Vector& left, Vector& right) noexcept { left.swap(right); }

  friend bool operator==(const Vector& left, const Vector& right) {
    if (left.size() != right.size()) return false;
    for (size_type index = 0, count = left.size(); index < count; ++index) {
      if (!(left[index] == right[index])) return false;
    }
    return true;
  }

 private:
  friend struct Reflection::Tracing<Vector>;
  friend class Inspector;

  // Null if there is no storage.
  [[nodiscard]] Detail::ArrayPrefix* Array() const {
    return reinterpret_cast<Detail::ArrayPrefix*>(
        Detail::Resolve(Detail::PointerAccess::Peek(storage_)));
  }

  template <class... Args>
  static T& Append(Detail::ArrayPrefix* array, Args&&... args) {
    void* place = Detail::ElementAt<T>(array, array->size);
    T* element = ::new (place) T(std::forward<Args>(args)...);
    ++array->size;
    return *element;
  }

  void Grow(size_type count) {
    constexpr size_type kFirstCapacity = 4;
    const size_type now = capacity();
    const size_type doubled = now < kFirstCapacity ? kFirstCapacity : 2 * now;
    if (count > now) Reallocate(count > doubled ? count : doubled);
  }

  [[gnu::noinline]] void Reallocate(size_type capacity) {
    Detail::ArrayPrefix* old = Array();
    const size_type count = old != nullptr ? old->size : 0;
    T* from = count != 0 ? Detail::OpenElements<T>(old) : nullptr;
    storage_ = Detail::BuildArray<T>(
        capacity, count, [&](void* place) { ::new (place) T(std::move_if_noexcept(*from++)); });
    Truncate(old, 0);
  }

  template <class Construct>
  void Resize(size_type count, const Construct& construct) {
    if (count <= size()) return Truncate(Array(), count);
    Grow(count);
    const Detail::NoSafePoints no_safe_points;
    Detail::ArrayPrefix* array = Array();
    Detail::OpenElements<T>(array, array->size, count);
    Detail::ConstructElements<T>(array, count, construct);
  }

  static void Truncate(Detail::ArrayPrefix* array, size_type count) {
    if (array == nullptr || count >= array->size) return;
    if constexpr (std::is_trivially_destructible_v<T>) {
      array->size = count;
    } else {
      const Detail::NoSafePoints no_safe_points;
      while (array->size > count) {
        T* last = Detail::ElementAt<T>(array, array->size - 1);
        --array->size;
        Reflection::Detail::DestroyEach<T>(last, 1);
      }
    }
  }

  ObjectPtr<T[]> storage_;
};

template <class T>
struct Reflection::Tracing<Vector<T>> {
  using Element = T;
  static constexpr bool kManagedPointer = true;
  static constexpr bool kMovable = true;
  static void Trace(Vector<T>& vector, Tracer& trace) { trace(vector.storage_); }
};

}  // namespace Memory
