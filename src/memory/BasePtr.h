#pragma once

#include <compare>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "memory/Barrier.h"
#include "memory/Elements.h"
#include "memory/Storage.h"
#include "reflection/TypeName.h"

namespace Memory {

template <class T, class Storage>
class BasePtr;

namespace Detail {

// The library's way into a pointer.
struct PointerAccess {
  template <class T, class Storage>
  static Storage& StorageOf(BasePtr<T, Storage>& pointer) {
    return pointer.storage_;
  }
  template <class T, class Storage>
  static const Storage& StorageOf(const BasePtr<T, Storage>& pointer) {
    return pointer.storage_;
  }
  template <class T, class Storage>
  static Slot Load(const BasePtr<T, Storage>& pointer) {
    pointer.storage_.Check(Reflection::kTypeName<T>);
    return pointer.storage_.Load();
  }
  template <class T, class Storage>
  static Word Peek(const BasePtr<T, Storage>& pointer) {
    pointer.storage_.Check(Reflection::kTypeName<T>);
    return pointer.storage_.Peek();
  }
  template <class Pointer>
  [[gnu::always_inline]] static Pointer Make(Slot slot) {
    return Pointer(PointerAccess(), slot);
  }

 private:
  explicit PointerAccess() = default;
};

// From a Derived to its non-virtual Base. It is a constant, so any aligned address will do.
template <class Derived, class Base>
Word DistanceToBase() {
  constexpr Word kProbe = Word{1} << 40;
  return reinterpret_cast<Word>(static_cast<Base*>(AddressIn<Derived>(kProbe))) - kProbe;
}

// static_cast for a pointer. Only the ways from void and to a virtual base read the object.
template <class To, class From>
Slot ConvertSlot(Slot slot) {
  if constexpr (!std::is_same_v<To, From>) {
    if (!HasTarget(slot.bits)) return slot;
    Word distance = 0;
    if constexpr (std::is_void_v<From> && !std::is_unbounded_array_v<To>) {
      slot = Refresh(slot);
      if (!HasTarget(slot.bits)) return slot;
      distance = reinterpret_cast<Word>(AccessErased(slot.bits)) - AddressOf(slot.bits);
    } else if constexpr (!std::is_base_of_v<To, From>) {
      distance = -DistanceToBase<To, From>();
    } else if constexpr (requires(To* base) { static_cast<From*>(base); }) {
      distance = DistanceToBase<From, To>();
    } else {
      slot = Refresh(slot);
      if (!HasTarget(slot.bits)) return slot;
      distance = reinterpret_cast<Word>(static_cast<To*>(AddressIn<From>(slot.bits))) -
                 AddressOf(slot.bits);
    }
    if (distance != 0) slot.bits = ShiftSubobject(slot.bits, distance);
  }
  return slot;
}

}  // namespace Detail

// What ObjectPtr, RootPtr, PinnedPtr and WeakPtr share. `T` may be const, incomplete or `E[]`.
template <class T, class Storage>
class BasePtr {
  static constexpr bool kObject = Storage::kStrong && !std::is_unbounded_array_v<T>;
  static constexpr bool kArray = Storage::kStrong && std::is_unbounded_array_v<T>;

  // A weak pointer gives its target up only through Lock().
  template <class From>
  static constexpr bool kAccepts = From::kStrong || !Storage::kStrong;

 public:
  using element_type = std::remove_extent_t<T>;

  constexpr BasePtr() = default;
  constexpr BasePtr(std::nullptr_t) {}

  template <class U, class From>
    requires(kAccepts<From> && (std::is_same_v<U, T> || std::is_convertible_v<U*, T*>))
  BasePtr(const BasePtr<U, From>& other) {
    storage_.Store(Detail::ConvertSlot<std::remove_cv_t<T>, std::remove_cv_t<U>>(
        Detail::PointerAccess::Load(other)));
  }

  // As with shared_ptr, the source is left null, unless only a weak pointer is made from it.
  template <class U, class From>
    requires(From::kStrong == Storage::kStrong &&
             (std::is_same_v<U, T> || std::is_convertible_v<U*, T*>))
  BasePtr(BasePtr<U, From>&& other) : BasePtr(std::as_const(other)) {
    other.Reset();
  }

  [[gnu::always_inline]] BasePtr(Detail::PointerAccess /*key*/, Detail::Slot slot) {
    storage_.Store(slot);
  }

  void Reset() { storage_.Store({}); }

  explicit operator bool() const {
    if constexpr (Storage::kStrong) {
      return Detail::HasTarget(storage_.Peek());
    } else {
      return storage_.GetCell() != nullptr && !Detail::IsExpired(storage_.GetCell());
    }
  }

  // For an array, its first element.
  [[nodiscard]] element_type* Get() const
    requires(Storage::kStrong)
  {
    const Detail::Word bits = Bits();
    if constexpr (kArray) {
      return Detail::HasTarget(bits) ? Detail::ElementsOf<element_type>(Detail::AccessArray(bits))
                                     : nullptr;
    } else if constexpr (std::is_void_v<T>) {
      return Detail::AccessErased(bits);
    } else {
      return Detail::HasTarget(bits) ? reinterpret_cast<T*>(Detail::Access(bits)) : nullptr;
    }
  }

  Detail::Held<element_type> operator->() const
    requires(kObject)
  {
    return Detail::Held<element_type>(Target());
  }
  std::add_lvalue_reference_t<element_type> operator*() const
    requires(kObject)
  {
    return *Target();
  }

  std::add_lvalue_reference_t<element_type> operator[](std::size_t index) const
    requires(kArray)
  {
    if constexpr (kChecked) Detail::CheckIndex(index, size());
    auto* array = reinterpret_cast<Detail::ArrayPrefix*>(Detail::Access(Bits()));
    return Detail::ElementsOf<element_type>(array)[index];
  }
  [[nodiscard]] std::size_t size() const
    requires(kArray)
  {
    const Detail::ArrayPrefix* array = Detail::AccessArray(Bits());
    return array != nullptr ? array->size : 0;
  }
  [[nodiscard]] auto begin() const
    requires(kArray)
  {
    return Detail::ElementIterator<element_type>(Get());
  }
  [[nodiscard]] auto end() const
    requires(kArray)
  {
    Detail::ArrayPrefix* array = Detail::AccessArray(Bits());
    return Detail::ElementIterator<element_type>(
        array != nullptr ? Detail::ElementsOf<element_type>(array) + array->size : nullptr);
  }

  friend bool operator==(const BasePtr& pointer, std::nullptr_t) { return !pointer; }

 private:
  friend struct Detail::PointerAccess;

  [[nodiscard]] Detail::Word Bits() const {
    if constexpr (std::is_same_v<Storage, Detail::InlineStorage>) {
      return Detail::PointerAccess::Peek(*this);
    } else {
      return storage_.Load().bits;
    }
  }

  // Of a pointer that must not be null.
  [[nodiscard]] element_type* Target() const {
    return kChecked || std::is_void_v<T> ? Get()
                                         : reinterpret_cast<element_type*>(Detail::Access(Bits()));
  }

  Storage storage_;
};

// Pointers compare as the objects that they name, through whichever base.
template <class T, class Left, class U, class Right>
bool operator==(const BasePtr<T, Left>& left, const BasePtr<U, Right>& right) {
  return Detail::SameObject(Detail::PointerAccess::Peek(left), Detail::PointerAccess::Peek(right));
}

template <class T, class Left, class U, class Right>
std::strong_ordering operator<=>(const BasePtr<T, Left>& left, const BasePtr<U, Right>& right) {
  // In this order on every compiler, since the first use hands out the serial.
  const std::uint64_t first = Detail::IdentityOf(Detail::PointerAccess::Peek(left));
  return first <=> Detail::IdentityOf(Detail::PointerAccess::Peek(right));
}

}  // namespace Memory
