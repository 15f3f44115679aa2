#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include "reflection/Classify.h"
#include "reflection/Slot.h"

namespace Memory::Reflection {

// Gathers the addresses of an object's pointers. The collector takes them in batches, so one
// compiled trace function serves marking, updating and verifying alike.
class Tracer {
 public:
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  // `value` must be the stored member itself: the collector rewrites it after this returns.
  template <class T>
  void operator()(T& value);

  void Visit(Slot& slot) {
    if (next_ == batch_ + kBatchSize) [[unlikely]]
      Flush();
    *next_++ = &slot;
  }

  // Memory that the object owns outside the managed heap; it brings the next collection closer.
  void CountOwnedBytes(std::size_t bytes) { owned_bytes_ += bytes; }

  // The start of such memory, which a destructor is about to free.
  void NoteStorage(const void* storage) const {
    if (fetches_storage_) __builtin_prefetch(storage, 1);
  }

  void Flush() { Take({batch_, std::exchange(next_, batch_)}); }
  std::size_t TakeOwnedBytes() { return std::exchange(owned_bytes_, 0); }

 protected:
  static constexpr std::size_t kBatchSize = 256;

  explicit Tracer(bool fetches_storage = false) : fetches_storage_(fetches_storage) {}
  ~Tracer() = default;
  virtual void Take(std::span<Slot* const> slots) = 0;

 private:
  template <class T>
  void TraceClass(T& object);
  template <class T>
  void TraceWrapper(T& wrapper);
  template <class T>
  void TraceContainer(T& container);
  template <class T>
  void TraceNested(T& container);

  struct PutOff {
    void* container;
    void (*trace)(Tracer& tracer, void* container);
    PutOff* earlier;
  };

  Slot** next_ = batch_;
  const bool fetches_storage_;
  std::size_t owned_bytes_ = 0;
  std::size_t depth_ = 0;
  PutOff* put_off_ = nullptr;
  Slot* batch_[kBatchSize];
};

template <class T>
void Tracer::operator()(T& value) {
  using Plain = std::remove_cv_t<T>;
  // Keys and const members are rewritten too: a moved object keeps its identity.
  [[maybe_unused]] auto& plain = const_cast<Plain&>(value);
  constexpr Shape kShape = Detail::kShape<Plain>;
  static_assert(Detail::RefuseUntraceable<Plain>());
  if constexpr (!Detail::kNeedsTracing<Plain>) {
    return;
  } else if constexpr (kShape == Shape::kCustom) {
    Tracing<Plain>::Trace(plain, *this);
  } else if constexpr (kShape == Shape::kReflected) {
    TraceClass(plain);
  } else if constexpr (kShape == Shape::kArray) {
    for (auto& element : plain) (*this)(element);
  } else if constexpr (kShape == Shape::kWrapper) {
    TraceWrapper(plain);
  } else if constexpr (Detail::kContainsItself<Plain>) {
    TraceNested(plain);
  } else {
    TraceContainer(plain);
  }
}

// A shared virtual base is traced once for each path to it; every use of a slot is idempotent.
template <class T>
void Tracer::TraceClass(T& object) {
  [&]<class... Bases>(Detail::TypeList<Bases...>) {
    ((*this)(*Detail::Access::Upcast<Bases>(__builtin_addressof(object))), ...);
  }(Detail::Access::Bases<T>());
  [&]<auto... kPointers>(Detail::MemberList<T, kPointers...>) {
    ((*this)(object.*kPointers), ...);
  }(Detail::Access::Members<T>());
}

template <class T>
void Tracer::TraceWrapper(T& wrapper) {
  if constexpr (Detail::Adaptor<T>) {
    struct Opened : T {
      static auto& Container(T& adaptor) { return adaptor.*&Opened::c; }
    };
    (*this)(Opened::Container(wrapper));
  } else if constexpr (Detail::IsStd<T>({"optional"})) {
    if (wrapper.has_value()) (*this)(*wrapper);
  } else {
    [&]<class... Types>(Detail::TypeList<Types...>) {
      const auto trace_part = [&]<std::size_t kIndex, class Part>() {
        if constexpr (Detail::IsStd<T>({"variant"})) {
          if (auto* held = get_if<kIndex>(&wrapper)) (*this)(*held);
        } else if constexpr (!std::is_reference_v<Part>) {
          (*this)(get<kIndex>(wrapper));
        }
      };
      [&]<std::size_t... kIndices>(std::index_sequence<kIndices...>) {
        (trace_part.template operator()<kIndices, Types>(), ...);
      }(std::index_sequence_for<Types...>{});
    }(typename Detail::Instance<T>::Arguments{});
  }
}

// A long list of unique_ptrs must not overflow the stack, so what lies deep waits for the
// outermost call, unless memory has run out. Where only sizes are wanted, the first levels will do.
template <class T>
void Tracer::TraceNested(T& container) {
  constexpr std::size_t kMostDepth = Detail::kHoldsPointers<T> ? 64 : 3;
  if (depth_ >= kMostDepth) {
    if constexpr (!Detail::kHoldsPointers<T>) return;
    // Not `new`, which the program may have replaced.
    if (auto* const entry = static_cast<PutOff*>(std::malloc(sizeof(PutOff)))) {
      const auto trace = [](Tracer& tracer, void* erased) {
        tracer.TraceContainer(*static_cast<T*>(erased));
      };
      *entry = {&container, trace, std::exchange(put_off_, entry)};
      return;
    }
  }
  ++depth_;
  TraceContainer(container);
  while (depth_ == 1 && put_off_ != nullptr) {
    const PutOff next = *put_off_;
    std::free(std::exchange(put_off_, next.earlier));
    next.trace(*this, next.container);
  }
  --depth_;
}

template <class T>
void Tracer::TraceContainer(T& container) {
  if constexpr (Detail::IsStd<T>({"unique_ptr"})) {
    if constexpr (Detail::Complete<typename T::element_type> && requires { *container; }) {
      if (!container) return;
      CountOwnedBytes(sizeof(typename T::element_type));
      (*this)(*container);
    }
  } else if constexpr (requires { container.begin(); }) {
    using Element = typename T::value_type;
    constexpr std::size_t kNodeBytes = sizeof(Element) + 3 * sizeof(void*);
    if constexpr (Detail::IsStd<T>({"basic_string"})) {
      if (container.capacity() * sizeof(Element) >= sizeof(T) / 2) {
        CountOwnedBytes(container.capacity() * sizeof(Element));
        NoteStorage(container.data());
      }
    } else if constexpr (requires { container.flip(); }) {
      CountOwnedBytes(container.capacity() / 8);
    } else if constexpr (requires { container.capacity(); }) {
      CountOwnedBytes(container.capacity() * sizeof(Element));
      if constexpr (requires { container.data(); }) NoteStorage(container.data());
    } else if constexpr (Detail::IsStd<T>({"deque"})) {
      CountOwnedBytes(container.size() * sizeof(Element));
    } else if constexpr (requires { container.size(); }) {
      CountOwnedBytes(container.size() * kNodeBytes);
    }

    if constexpr (Detail::kHoldsPointers<Element>) {
      if constexpr (requires { container.data(); }) __builtin_prefetch(container.data(), 1);
      for (auto& element : container) (*this)(element);
    } else if constexpr (Detail::kNeedsTracing<Element> && requires { container.size(); }) {
      // Only sizes are wanted here, so a sample stands for the rest and the pause stays short.
      constexpr std::size_t kSampleSize = 16;
      const std::size_t before = owned_bytes_;
      std::size_t sampled = 0;
      for (auto& element : container) {
        (*this)(element);
        if (++sampled == kSampleSize) {
          owned_bytes_ += (owned_bytes_ - before) / kSampleSize * (container.size() - kSampleSize);
          break;
        }
      }
    }
  }
}

}  // namespace Memory::Reflection
