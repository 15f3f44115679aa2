#include "models/allocator/Routes.h"

#include <array>
#include <memory>
#include <stdexcept>

#include "allocator/Allocator.h"

namespace AllocatorModel {
namespace {

using Memory::xdelete;
using Memory::xnew;

template <std::size_t kAlignment>
struct alignas(kAlignment) Counted {
  Counted() { ++ThreadLifetimes().constructed; }
  Counted(const Counted&) = delete;
  ~Counted() { ++ThreadLifetimes().destroyed; }
  std::array<std::uint8_t, 24> payload;
};

template <std::size_t kAlignment>
struct Routed : Counted<kAlignment> {
  MEMORY_CLASS_ALLOCATOR;
};

struct First : Counted<64> {
  virtual ~First() = default;
};
struct Second : Counted<8> {
  virtual ~Second() = default;
};
struct TwoBases final : First, Second {};
struct VirtualBase final : First, virtual Second {};

// Throws after its base is built, once `survivors` others have been.
struct Thrower : Routed<8> {
  Thrower() {
    if (survivors-- == 0) throw std::runtime_error("a constructor threw");
  }
  static inline thread_local std::size_t survivors = 0;
};

template <typename T>
Created Elements(T* first, std::size_t count, std::function<void()> destroy) {
  Created created{first, {}, std::move(destroy)};
  for (T& element : std::span(first, count)) created.payloads.emplace_back(element.payload);
  return created;
}

template <typename T>
Created ByXnew() {
  T* object = xnew<T>();
  return Elements(object, 1, [=] { xdelete(object); });
}

template <typename T>
Created ByXnewAsSecondBase() {
  T* object = xnew<T>();
  Second* base = object;
  return {object, {object->First::payload, base->payload}, [=] { xdelete(base); }};
}

template <typename T>
Created ByNew() {
  T* object = new T;
  return Elements(object, 1, [=] { delete object; });
}

template <typename T>
Created ByArrayNew(std::size_t count) {
  T* array = new T[count];
  return Elements(array, count, [=] { delete[] array; });
}

template <typename Allocator>
Created AsBytes(std::size_t size, std::size_t alignment) {
  auto* bytes = static_cast<std::uint8_t*>(Allocator::Alloc(size, alignment));
  return {bytes, {{bytes, size}}, [=] { Allocator::Release(bytes, size); }};
}

Created AsVector(std::size_t count) {
  auto* vector = new std::vector<Counted<256>, Memory::StlAllocator<Counted<256>>>(count);
  return Elements(vector->data(), count, [=] { delete vector; });
}

}  // namespace

Lifetimes& ThreadLifetimes() {
  thread_local Lifetimes lifetimes;
  return lifetimes;
}

Created Create(const Operation& op) {
  switch (op.GetRoute()) {
    case Route::kPlain:
      return ByXnew<Counted<8>>();
    case Route::kOverAligned:
      return ByXnew<Counted<4096>>();
    case Route::kSecondBase:
      return ByXnewAsSecondBase<TwoBases>();
    case Route::kVirtualBase:
      return ByXnewAsSecondBase<VirtualBase>();
    case Route::kThrowing:
      Thrower::survivors = 0;
      return ByXnew<Thrower>();
    case Route::kClassNew:
      return ByNew<Routed<8>>();
    case Route::kClassNewAligned:
      return ByNew<Routed<256>>();
    case Route::kClassArray:
      return ByArrayNew<Routed<8>>(op.ElementCount());
    case Route::kClassArrayAligned:
      return ByArrayNew<Routed<256>>(op.ElementCount());
    case Route::kClassArrayThrowing:
      Thrower::survivors = op.ElementCount();
      return ByArrayNew<Thrower>(op.ElementCount() + 2);
    case Route::kRaw:
      return AsBytes<Memory::DefaultAllocator>(op.Size(), op.Alignment());
    case Route::kBase:
      return AsBytes<Memory::BaseAllocator>(op.Size(), op.Alignment());
    case Route::kVector:
      return AsVector(op.ElementCount());
    case Route::kTooLarge:
      return AsBytes<Memory::DefaultAllocator>(SIZE_MAX - op.Size(), op.Alignment());
  }
  return {};
}

}  // namespace AllocatorModel
