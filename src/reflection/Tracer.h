#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include "reflection/Classify.h"
#include "reflection/Slot.h"
#include "reflection/UnsynchronisedReads.h"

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

  void Flush() { Take({batch_, std::exchange(next_, batch_)}); }
  std::size_t TakeOwnedBytes() { return std::exchange(owned_bytes_, 0); }

  // A thread that has not joined the heap may be editing a container that holds no managed pointer,
  // so its elements are left alone unless the caller knows that there is no such thread.
  void WalkPlainContainers(bool walk) { walks_plain_containers_ = walk; }

 protected:
  static constexpr std::size_t kBatchSize = 256;

  // What to do with each stretch of memory that an object owns outside the managed heap.
  enum class StorageUse : std::uint8_t { kNone, kPrefetch, kReport };

  explicit Tracer(StorageUse storage_use = StorageUse::kNone) : storage_use_(storage_use) {}
  ~Tracer() = default;
  virtual void Take(std::span<Slot* const> slots) = 0;
  virtual void TakeStorage(std::uintptr_t /*begin*/, std::size_t /*size*/) {}

 private:
  template <class T>
  void TraceClass(T& object);
  template <class T>
  void TraceWrapper(T& wrapper);
  template <class T>
  void TraceContainer(T& container);
  template <class T>
  void TraceNested(T& container);
  template <class T>
  void TraceElements(T& container);
  template <class T>
  void MeasureContainer(const T& container);
  void NoteStorage(const void* first, std::size_t size, std::size_t links_before = 0);

  struct PutOff {
    void* container;
    void (*trace)(Tracer& tracer, void* container);
    PutOff* earlier;
  };

  Slot** next_ = batch_;
  const StorageUse storage_use_;
  bool walks_plain_containers_ = false;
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
  } else if constexpr (kShape == Shape::kWrapper && !Detail::kHoldsPointers<Plain>) {
    [[maybe_unused]] const Detail::UnsynchronisedReads reads;
    TraceWrapper(plain);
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
  constexpr std::size_t kMostDepth = 64;
  constexpr std::size_t kMostDepthSampled = 3;
  const bool samples = !Detail::kHoldsPointers<T> && storage_use_ != StorageUse::kReport;
  if (samples && depth_ >= kMostDepthSampled) return;
  if (depth_ >= kMostDepth) {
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

inline void Tracer::NoteStorage(const void* first, std::size_t size, std::size_t links_before) {
  if (storage_use_ == StorageUse::kPrefetch) {
    __builtin_prefetch(first, 1);
  } else if (storage_use_ == StorageUse::kReport && size != 0) {
    TakeStorage(reinterpret_cast<std::uintptr_t>(first) - links_before, links_before + size);
  }
}

// Reads only the container's own bytes. If another thread is editing them, the size is a guess.
template <class T>
void Tracer::MeasureContainer(const T& container) {
  using Element = typename T::value_type;
  constexpr std::size_t kNodeBytes = sizeof(Element) + 3 * sizeof(void*);
  constexpr std::size_t kMostCredibleBytes = std::size_t{1} << 36;
  std::size_t bytes = 0;
  const void* first = nullptr;
  {
    [[maybe_unused]] const Detail::UnsynchronisedReads reads;
    if constexpr (requires(T& bits) { bits.flip(); }) {
      bytes = container.capacity() / 8;
      // It has no data(), but an iterator starts with the address of a word of bits.
      const auto begin = container.begin();
      __builtin_memcpy(static_cast<void*>(&first), static_cast<const void*>(&begin), sizeof(first));
    } else if constexpr (requires { container.data(); }) {
      bytes = container.capacity() * sizeof(Element);
      first = container.data();
    } else if constexpr (Detail::IsStd<T>({"deque"})) {
      bytes = container.size() * sizeof(Element);
    } else if constexpr (requires { container.size(); }) {
      bytes = container.size() * kNodeBytes;
    }
  }
  const bool is_inline = Detail::IsStd<T>({"basic_string"}) && bytes < sizeof(T) / 2;
  if (is_inline || bytes > kMostCredibleBytes) return;
  CountOwnedBytes(bytes);
  if (first != nullptr) NoteStorage(first, bytes);
}

template <class T>
void Tracer::TraceElements(T& container) {
  using Element = typename T::value_type;
  constexpr bool kContiguous = requires { container.data(); };
  if (!Detail::kHoldsPointers<Element> && !walks_plain_containers_) return;
  if (!kContiguous && storage_use_ == StorageUse::kReport) {
    // An iterator points to a node's links, which come before its element.
    constexpr std::size_t kLinks = requires { container.key_comp(); } ? 4
                                   : Detail::IsStd<T>({"list"})       ? 2
                                   : Detail::IsStd<T>({"deque"})      ? 0
                                                                      : 1;
    constexpr std::size_t kLinkBytes =
        (kLinks * sizeof(void*) + alignof(Element) - 1) / alignof(Element) * alignof(Element);
    for (auto& element : container) {
      NoteStorage(__builtin_addressof(element), sizeof(Element), kLinkBytes);
    }
  }
  if constexpr (Detail::kNeedsTracing<Element>) {
    // Where only sizes are wanted, a sample stands for the rest and the pause stays short.
    constexpr std::size_t kSampleSize = 16;
    const bool samples = !Detail::kHoldsPointers<Element> && storage_use_ != StorageUse::kReport;
    if constexpr (kContiguous) __builtin_prefetch(container.data());
    const std::size_t before = owned_bytes_;
    std::size_t sampled = 0;
    for (auto& element : container) {
      (*this)(element);
      if (!samples || ++sampled != kSampleSize) continue;
      if constexpr (requires { container.size(); }) {
        owned_bytes_ += (owned_bytes_ - before) / kSampleSize * (container.size() - kSampleSize);
      }
      break;
    }
  }
}

template <class T>
void Tracer::TraceContainer(T& container) {
  if constexpr (Detail::IsStd<T>({"unique_ptr"})) {
    using Owned = typename T::element_type;
    if constexpr (Detail::Complete<Owned> && requires { *container; }) {
      Owned* owned = nullptr;
      {
        [[maybe_unused]] const Detail::UnsynchronisedReads reads;
        if (auto held = container.get()) owned = __builtin_addressof(*held);
      }
      if (owned == nullptr) return;
      CountOwnedBytes(sizeof(Owned));
      NoteStorage(owned, sizeof(Owned));
      if (Detail::kHoldsPointers<Owned> || walks_plain_containers_) (*this)(*owned);
    }
  } else if constexpr (requires { container.begin(); }) {
    MeasureContainer(container);
    if constexpr (!requires { container.flip(); }) TraceElements(container);
  }
}

}  // namespace Memory::Reflection
