#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "memory/Casts.h"
#include "memory/MakePtr.h"
#include "memory/WeakPtr.h"

namespace Memory {
namespace Detail {

template <class Callable, class First, class... Rest>
  requires(std::is_member_function_pointer_v<Callable>)
auto Invoke(Callable method, First&& object, Rest&&... rest)
    -> decltype(((*object).*method)(std::forward<Rest>(rest)...)) {
  return ((*object).*method)(std::forward<Rest>(rest)...);
}

template <class Callable, class... Args>
auto Invoke(Callable& callable, Args&&... args) -> decltype(callable(std::forward<Args>(args)...)) {
  return callable(std::forward<Args>(args)...);
}

// A callable with its first arguments, which reflection can see, unlike a lambda's captures.
template <class Callable, class... Bound>
struct Binding {
  template <class... Args>
  auto operator()(Args&&... args)
      -> decltype(Invoke(std::declval<Callable&>(), std::declval<Bound&>()...,
                         std::forward<Args>(args)...)) {
    return std::apply(
        [&](Bound&... first) -> decltype(auto) {
          return Invoke(callable, first..., std::forward<Args>(args)...);
        },
        bound);
  }

  Callable callable;
  std::tuple<Bound...> bound;
  MEMORY_REFLECT(Binding, callable, bound);
};

// Calls `Callable` with the locked target first, or does nothing once the target is gone.
template <class Callable, class T>
struct WeakCall {
  template <class... Args,
            class Result = decltype(Invoke(std::declval<Callable&>(), std::declval<ObjectPtr<T>&>(),
                                           std::declval<Args>()...))>
  Result operator()(Args&&... args) {
    static_assert(!std::is_reference_v<Result>,
                  "BindWeak has no reference to return once its target is gone. Bind a lambda that "
                  "returns a value.");
    ObjectPtr<T> locked = target.Lock();
    if (!locked) return Result();
    return Invoke(callable, locked, std::forward<Args>(args)...);
  }

  Callable callable;
  WeakPtr<T> target;
  MEMORY_REFLECT(WeakCall, callable, target);
};

// A bound root would keep its target, and so perhaps the callback's owner, alive for ever.
template <class T>
struct BoundAs : std::type_identity<T> {};
template <class T>
struct BoundAs<RootPtr<T>> : std::type_identity<ObjectPtr<T>> {};
template <class T>
  requires(Reflection::Detail::Complete<T>)
struct BoundAs<T*> : std::type_identity<T*> {
  static_assert(!Reflection::Detail::MentionsReflection<std::remove_cv_t<T>>(),
                "Bind cannot trace a raw pointer to a reflected class. Pass an ObjectPtr, such as "
                "PtrFromThis(this).");
};

}  // namespace Detail

// Binds the first arguments of a callable or method: Bind(&Knight::Heal, hero, 10).
template <class Callable, class... Args>
auto Bind(Callable callable, Args&&... args) {
  using Result = Detail::Binding<Callable, typename Detail::BoundAs<std::decay_t<Args>>::type...>;
  return Result{std::move(callable), decltype(Result::bound)(std::forward<Args>(args)...)};
}

// Like Bind, but holds `target` weakly. Once it is gone a call returns a default value.
template <class Callable, class T, class Storage, class... Args>
auto BindWeak(Callable callable, const BasePtr<T, Storage>& target, Args&&... args) {
  return Memory::Bind(Detail::WeakCall<Callable, T>{std::move(callable), target},
                      std::forward<Args>(args)...);
}

template <class Signature>
class Function;

// A callback whose closure is a managed object, shared by copies. Like an ObjectPtr, it is a
// reflected member of a managed object, or a local.
template <class Result, class... Args>
class Function<Result(Args...)> {
 public:
  Function() = default;
  Function(std::nullptr_t) {}

  template <class Callable>
    requires(!std::is_same_v<Callable, Function> &&
             std::is_invocable_r_v<Result, Callable&, Args...>)
  Function(Callable callable) : call_(&Call<Callable>) {
    if constexpr (std::is_convertible_v<std::nullptr_t, Callable> &&
                  requires { callable == nullptr; }) {
      if (callable == nullptr) return;
    }
    Detail::PointerAccess::StorageOf(closure_).Store(
        Detail::BuildObject<Callable, Detail::BlockKind::kClosure,
                            std::is_trivially_move_constructible_v<Callable>>(
            [&](void* place) { ::new (place) Callable(std::move(callable)); }));
  }

  Result operator()(Args... args) const {
    if (!closure_) [[unlikely]]
      Detail::ReportEmptyFunction();
    const Running running{closure_.Get()};
    return call_(running.closure, std::forward<Args>(args)...);
  }

  explicit operator bool() const { return static_cast<bool>(closure_); }
  friend bool operator==(const Function& function, std::nullptr_t) { return !function; }

 private:
  friend struct Reflection::Tracing<Function>;
  friend class Inspector;

  // The call may overwrite this Function and then reach a safe point.
  struct Running {
    ~Running() { KeepAlive(closure); }
    void* closure;
  };

  template <class Callable>
  static Result Call(void* closure, Args&&... args) {
    return static_cast<Result>(
        Detail::Invoke(*static_cast<Callable*>(closure), std::forward<Args>(args)...));
  }

  ObjectPtr<std::byte> closure_;
  Result (*call_)(void*, Args&&...) = nullptr;
};

template <class Signature>
struct Reflection::Tracing<Function<Signature>> {
  static constexpr bool kManagedPointer = true;
  static void Trace(Function<Signature>& function, Tracer& trace) { trace(function.closure_); }
};

}  // namespace Memory
