#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <new>
#include <type_traits>
#include <utility>

#include "memory/MakePtr.h"

namespace Memory {

// A vector stored in the managed heap: it needs no destructor, is traced in pieces, and compacts if
// its owner does.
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

  // An empty Vector remembers its heap, since it may first grow while a ScopedHeap is current.
  Vector() noexcept { Storage().slot.bits = Detail::ThisThread().empty_storage; }
  explicit Vector(size_type count) : Vector() { resize(count); }
  Vector(size_type count, const T& value) : Vector() { resize(count, value); }
  Vector(std::initializer_list<T> values) : Vector(values.begin(), values.end()) {}
  template <std::input_iterator Iterator>
  Vector(Iterator first, Iterator last) : Vector() {
    if constexpr (std::sized_sentinel_for<Iterator, Iterator>) {
      const auto count = static_cast<size_type>(last - first);
      if (count == 0) return;
      Build(count, count, Here(), [&](void* place) {
        ::new (place) T(*first);
        ++first;
      });
    } else {
      for (; first != last; ++first) emplace_back(*first);
    }
  }
  // The elements may point into the source's heap, so a copy is made there.
  Vector(const Vector& other) : Vector() {
    const size_type count = other.size();
    if (count == 0) return;
    const T* from = other.data();
    Build(count, count, {this, Detail::PointerAccess::Peek(other.storage_)},
          [&](void* place) { ::new (place) T(*from++); });
  }
  Vector(Vector&& other) noexcept : storage_(std::move(other.storage_)) {
    const Detail::ThreadState& thread = Detail::ThisThread();
    other.Storage().slot.bits = thread.empty_storage;
    if (!thread.has_outer_heap) [[likely]]
      return;
    other.MoveTo({&other, Storage().Peek()});
    MoveTo(Here());
  }
  Vector& operator=(Vector other) {
    other.MoveTo(Here());
    storage_ = std::move(other.storage_);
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
    T* element = nullptr;
    Edit<kIsQuiet<T> && (std::is_same_v<std::remove_cvref_t<Args>, T> && ...) &&
         sizeof...(Args) == 1>([&] { element = Append(std::forward<Args>(args)...); });
    return *element;
  }

  template <class... Args>
  iterator emplace(const_iterator position, Args&&... args) {
    const difference_type index = position - cbegin();
    Edit([&] {
      T* hole = Append(std::forward<Args>(args)...);
      T* const first = data() + index;
      if (hole == first) return;
      T value(std::move(*hole));
      for (; hole != first; --hole) *hole = std::move(hole[-1]);
      *hole = std::move(value);
    });
    return begin() + index;
  }
  iterator insert(const_iterator position, T value) { return emplace(position, std::move(value)); }

  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const iterator result = begin() + (first - cbegin());
    if (first == last) return result;
    Edit([&] {
      iterator to = result;
      for (iterator from = to + (last - first), stop = end(); from != stop; ++from, ++to) {
        *to = std::move(*from);
      }
      Truncate(Array(), static_cast<size_type>(to - begin()));
    });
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
    if (count > capacity()) Reallocate(count, Here());
  }
  void shrink_to_fit() {
    if (empty()) {
      *this = Vector();
    } else if (size() < capacity()) {
      Reallocate(size(), Here());
    }
  }

  void swap(Vector& other) noexcept {
    const Detail::VectorHome mine = Here();
    const Detail::VectorHome theirs = other.Here();
    std::swap(storage_, other.storage_);
    MoveTo(mine);
    other.MoveTo(theirs);
  }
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

  // Copying such an element runs no code of the program's, and so reaches no safe point.
  template <class Element>
  static constexpr bool kIsQuiet =
      std::is_trivially_copyable_v<Element> || Detail::kIsObjectPtr<Element>;

  Detail::InlineStorage& Storage() { return Detail::PointerAccess::StorageOf(storage_); }

  Detail::VectorHome Here() { return {this, Storage().Peek()}; }

  // Null if there is no storage.
  [[nodiscard]] Detail::ArrayPrefix* Array() const {
    return Detail::AccessArray(Detail::PointerAccess::Peek(storage_));
  }

  // A safe point in an element's own code would see the Vector half changed.
  template <bool kQuiet = false, class Work>
  [[gnu::always_inline]] static void Edit(const Work& work) {
    if constexpr (kQuiet) {
      work();
    } else {
      Detail::WithoutSafePoints(nullptr, [&](void* /*unbuilt*/) { work(); });
    }
  }

  template <class... Args>
  T* Append(Args&&... args) {
    Detail::ArrayPrefix* array = Array();
    if (array != nullptr && array->size < array->capacity) [[likely]]
      return AppendTo(array, std::forward<Args>(args)...);
    T value(std::forward<Args>(args)...);  // The arguments may name an element that is to move.
    Grow(size() + 1);
    return AppendTo(Array(), std::move_if_noexcept(value));
  }

  template <class... Args>
  static T* AppendTo(Detail::ArrayPrefix* array, Args&&... args) {
    void* place = Detail::ElementsOf<T>(array) + array->size;
    T* element = ::new (place) T(std::forward<Args>(args)...);
    ++array->size;
    return element;
  }

  template <class Construct>
  void Build(size_type capacity, size_type count, Detail::VectorHome home,
             const Construct& construct) {
    const Detail::TypeInfo& type = Reflection::Detail::Described<std::remove_cv_t<T>>::kInfo;
    Storage().Store(
        Detail::BuildArray<T>(Detail::AllocateStorage(type, capacity, home), count, construct));
  }

  void Grow(size_type count) {
    constexpr size_type kFirstCapacity = 4;
    const size_type now = capacity();
    const size_type doubled = now < kFirstCapacity ? kFirstCapacity : 2 * now;
    if (count > now) Reallocate(count > doubled ? count : doubled, Here());
  }

  [[gnu::noinline]] void Reallocate(size_type capacity, Detail::VectorHome home) {
    Detail::ArrayPrefix* old = Array();
    T* from = data();
    Build(capacity, size(), home,
          [&](void* place) { ::new (place) T(std::move_if_noexcept(*from++)); });
    Truncate(old, 0);
  }

  // Storage that changes hands may belong to a heap that ends sooner than its new owner's.
  void MoveTo(Detail::VectorHome home) {
    if (!Detail::ThisThread().has_outer_heap) [[likely]]
      return;
    if (!storage_) {
      Storage().slot.bits = Detail::EmptyStorageAt(home);
    } else if constexpr (std::is_move_constructible_v<T>) {
      if (Detail::IsInAnotherHeap(Storage().Peek(), home)) Reallocate(size(), home);
    }
  }

  template <class Construct>
  void Resize(size_type count, const Construct& construct) {
    if (count <= size()) return Truncate(Array(), count);
    Grow(count);
    Edit([&] { Detail::ConstructElements<T>(Array(), count, construct); });
  }

  static void Truncate(Detail::ArrayPrefix* array, size_type count) {
    if (array == nullptr || count >= array->size) return;
    if constexpr (std::is_trivially_destructible_v<T>) {
      array->size = count;
    } else {
      Edit([&] {
        while (array->size > count) {
          Reflection::Detail::DestroyEach<T>(Detail::ElementsOf<T>(array) + --array->size, 1);
        }
      });
    }
  }

  ObjectPtr<T[]> storage_;
};

template <class T>
struct Reflection::Tracing<Vector<T>> {
  using Element = T;
  static constexpr bool kManagedPointer = true;
  static void Trace(Vector<T>& vector, Tracer& trace) { trace(vector.storage_); }
};

}  // namespace Memory
