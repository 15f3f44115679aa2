#pragma once

// The mutation that a type gets when it has none of its own.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "typecheck/Choices.h"

namespace Memory {
namespace Detail {

using Reflection::Shape;
using Reflection::Detail::IsStd;
using Reflection::Detail::TypeList;

// Roots are left alone: a cycle through one is a leak, which would be the test's fault.
template <class T>
inline constexpr bool kIsLink = false;
template <class T>
inline constexpr bool kIsLink<ObjectPtr<T>> = true;
template <class T>
inline constexpr bool kIsLink<WeakPtr<T>> = true;

template <class T, class... Seen>
consteval bool HoldsLinks() {
  if constexpr (kIsLink<T> || (std::is_same_v<T, Seen> || ...)) {
    return kIsLink<T>;
  } else {
    return []<class... Children>(TypeList<Children...>) {
      return (HoldsLinks<Children, T, Seen...>() || ...);
    }(Reflection::Detail::ChildrenOf<T>());
  }
}

class Rewirer {
 public:
  explicit Rewirer(Choices& choices) : choices_(choices) {}

  template <class T>
  void operator()(T& value) {
    if constexpr (!std::is_const_v<T> && HoldsLinks<std::remove_cv_t<T>>()) {
      // A type may contain itself.
      constexpr std::size_t kMostDepth = 8;
      if (depth_ == kMostDepth) return;
      ++depth_;
      Change(value);
      --depth_;
    }
  }

 private:
  template <class T>
  void Perhaps(T& value) {
    if (choices_.Flip()) (*this)(value);
  }

  bool Shrinks() { return choices_.Below(4) == 0; }

  template <class T>
  void Change(ObjectPtr<T>& pointer) {
    if (Shrinks()) return pointer.Reset();
    if constexpr (std::is_unbounded_array_v<T>) {
      if constexpr (std::is_default_constructible_v<std::remove_extent_t<T>>) {
        if (!pointer) pointer = MakeArray<std::remove_extent_t<T>>(choices_.Below(4));
      }
      for (auto& element : pointer) Perhaps(element);
    } else if constexpr (Reflection::Detail::Complete<T>) {
      pointer = choices_.Pick<T>();
    }
  }

  template <class T>
  void Change(WeakPtr<T>& pointer) {
    ObjectPtr<T> target;
    Change(target);
    pointer = target;
  }

  template <class T>
  void Change(T& value) {
    using Reflection::Detail::Access;
    constexpr Shape kShape = Reflection::Detail::kShape<T>;
    if constexpr (kShape == Shape::kReflected) {
      [&]<class... Bases>(TypeList<Bases...>) {
        ((*this)(*Access::Upcast<Bases>(__builtin_addressof(value))), ...);
      }(Access::Bases<T>());
      [&]<auto... kPointers>(Reflection::Detail::MemberList<T, kPointers...>) {
        (Perhaps(value.*kPointers), ...);
      }(Access::Members<T>());
    } else if constexpr (kShape == Shape::kArray) {
      for (auto& element : value) Perhaps(element);
    } else if constexpr (IsStd<T>({"optional", "unique_ptr"})) {
      ChangeOptional(value);
    } else if constexpr (IsStd<T>({"pair", "tuple", "variant"})) {
      [&]<class... Parts>(TypeList<Parts...>) {
        ChangeParts(value, std::index_sequence_for<Parts...>());
      }(typename Reflection::Detail::Instance<T>::Arguments());
    } else if constexpr (requires { value.empty(); }) {
      if (!value.empty() && Shrinks()) return Remove(value);
      Add(value);
    }
  }

  template <class T>
  void ChangeOptional(T& holder) {
    using Held = std::remove_reference_t<decltype(*holder)>;
    if (Shrinks()) return holder.reset();
    if constexpr (std::is_default_constructible_v<Held>) {
      if constexpr (IsStd<T>({"optional"})) {
        if (!holder) holder.emplace();
      } else if constexpr (IsStd<typename T::deleter_type>({"default_delete"})) {
        if (!holder) holder.reset(new Held());
      }
    }
    if (holder) (*this)(*holder);
  }

  template <class T, std::size_t... kIndices>
  void ChangeParts(T& whole, std::index_sequence<kIndices...> /*indices*/) {
    const std::size_t chosen = choices_.Below(sizeof...(kIndices));
    const auto change = [&]<std::size_t kIndex>() {
      if constexpr (!IsStd<T>({"variant"})) {
        (*this)(get<kIndex>(whole));
      } else if constexpr (requires { whole.template emplace<kIndex>(); }) {
        if (kIndex == chosen) (*this)(whole.template emplace<kIndex>());
      }
    };
    (change.template operator()<kIndices>(), ...);
  }

  template <class T>
  void Remove(T& container) {
    if constexpr (requires { container.pop(); }) {
      container.pop();
    } else if constexpr (requires { container.pop_back(); }) {
      container.pop_back();
    } else if constexpr (requires { container.pop_front(); }) {
      container.pop_front();
    } else if constexpr (requires { container.erase(container.begin()); }) {
      container.erase(container.begin());
    }
  }

  template <class T>
    requires requires { typename T::mapped_type; }
  void Add(T& map) {
    using Entry = std::pair<typename T::key_type, typename T::mapped_type>;
    if constexpr (std::is_default_constructible_v<typename T::key_type> &&
                  std::is_default_constructible_v<typename T::mapped_type>) {
      Entry entry{};
      (*this)(entry);
      if constexpr (std::is_integral_v<typename T::key_type>) {
        entry.first = static_cast<typename T::key_type>(choices_.Below(8));
      }
      map.insert(std::move(entry));
    }
  }

  template <class T>
  void Add(T& container) {
    using Element = typename T::value_type;
    if constexpr (std::is_default_constructible_v<Element> &&
                  std::is_move_constructible_v<Element>) {
      Element element{};
      (*this)(element);
      if constexpr (requires { container.push(std::move(element)); }) {
        container.push(std::move(element));
      } else if constexpr (requires { container.push_back(std::move(element)); }) {
        container.push_back(std::move(element));
      } else if constexpr (requires { container.push_front(std::move(element)); }) {
        container.push_front(std::move(element));
      } else if constexpr (requires { container.insert(std::move(element)); }) {
        container.insert(std::move(element));
      }
    }
  }

  Choices& choices_;
  std::size_t depth_ = 0;
};

}  // namespace Detail

// Points some of the reflected ObjectPtrs and WeakPtrs in `value` at other objects or at null, and
// grows or shrinks the containers that hold them. Other data is left as it is.
template <class T>
void Rewire(T& value, Choices& choices) {
  Detail::Rewirer{choices}(value);
}

}  // namespace Memory
