// Test types whose slots are in a second managed block: an array, a Vector or a Function.

#include <cstring>
#include <span>
#include <string>

#include "models/harness/types/Adapters.h"

namespace Models {
namespace {

using Memory::Inspector;

// An element that is counted, and whose string points into itself.
struct Record {
  static constexpr std::string_view kName = "record";

  Record() { Observer::current->RecordConstructed(true); }
  Record(const Record& other) : target(other.target) {
    Observer::current->RecordConstructed(false);
  }
  Record(Record&& other) noexcept : target(std::exchange(other.target, nullptr)) {
    Observer::current->RecordConstructed(false);
  }
  Record& operator=(const Record&) = default;
  ~Record() { Observer::current->RecordDestroyed(target); }

  [[nodiscard]] bool Intact() const {
    return name == kName && name.capacity() < sizeof(std::string);
  }

  std::string name{kName};
  Ptr target;
  MEMORY_REFLECT(Record, name, target);
  MEMORY_MOVABLE(Record);
};

struct alignas(64) AlignedElement {
  Ptr target;
  MEMORY_REFLECT(AlignedElement, target);
  MEMORY_MOVABLE(AlignedElement);
};

template <class Element>
std::span<Element> ElementsAt(Address start) {
  auto* array = reinterpret_cast<Memory::Detail::ArrayPrefix*>(start);
  return {Memory::Detail::ElementsOf<Element>(array), array->size};
}

// What arrays and Vectors of pointers share.
template <class Element, class Base>
class ElementsAdapter : public Base {
 public:
  ElementsAdapter() {
    this->storage = LayoutOf<Element>();
    this->lends_slots = true;
  }

  void InspectStorage(Address start, Sight& sight) const final {
    for (Element& element : ElementsAt<Element>(start)) {
      sight.intact = sight.intact && IsIntact(element);
      sight.slots.push_back(AsStored(TargetOf(element)));
    }
  }

  Ptr* Borrow(Entity& entity, size_t slot, bool via_data, Address& kept) const final {
    auto& items = this->SlotsOf(entity);
    if (!via_data) {
      Ptr* reference = &TargetOf(items[slot]);
      kept = AddressOf(reference);
      return reference;
    }
    Element* data = nullptr;
    if constexpr (requires { items.data(); }) {
      data = items.data();
    } else {
      data = items.Get();
    }
    kept = AddressOf(data);
    return &TargetOf(data[slot]);
  }
};

template <class Element>
using ArrayHolder = Plain<Memory::ObjectPtr<Element[]>>;

// What all arrays share. Resizing makes a new one.
template <class Element, class Base>
class ArrayBase : public Base {
 public:
  void Inspect(Entity& entity, Sight& sight) const final {
    sight.storage = AsStored(this->SlotsOf(entity));
  }
  size_t StorageBytes(Entity& entity) const final {
    const auto& array = this->SlotsOf(entity);
    return array ? ArrayBlockBytes(this->storage, array.size()) : 0;
  }
  bool Resize(Entity& entity, size_t length, Resizing /*how*/) const override {
    this->SlotsOf(entity) = Memory::MakeArray<Element>(length);
    return true;
  }
};

template <class Element>
class ArrayAdapter final
    : public ElementsAdapter<Element, ArrayBase<Element, RangeAdapter<ArrayHolder<Element>>>> {};

// Every byte is the same, and not zero.
class ByteArrayAdapter final : public ArrayBase<uint8_t, Adapter<ArrayHolder<uint8_t>>> {
 public:
  ByteArrayAdapter() { storage = LayoutOf<uint8_t>(); }

  void InspectStorage(Address start, Sight& sight) const override {
    sight.length = ElementsAt<uint8_t>(start).size();
    sight.intact = AllAre(ElementsAt<uint8_t>(start), FillFor(sight.length));
  }
  Ptr Load(Entity& /*entity*/, size_t /*slot*/) const override { return nullptr; }
  void Store(Entity& /*entity*/, size_t /*slot*/, const Ptr& /*value*/) const override {}
  bool Resize(Entity& entity, size_t length, Resizing how) const override {
    ArrayBase::Resize(entity, length, how);
    const std::span bytes(SlotsOf(entity).Get(), SlotsOf(entity).size());
    const bool zeroed = AllAre(bytes, 0);
    std::memset(bytes.data(), FillFor(length), bytes.size());
    return zeroed;
  }

 private:
  static uint8_t FillFor(size_t length) { return static_cast<uint8_t>(255 - length % 251); }
  static bool AllAre(std::span<const uint8_t> bytes, uint8_t value) {
    return bytes.empty() || (bytes[0] == value &&
                             std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
  }
};

template <class Element, class Owner = Plain<Memory::Vector<Element>>>
class VectorAdapter final : public ElementsAdapter<Element, GrowingAdapter<Owner>> {
 public:
  void Inspect(Entity& entity, Sight& sight) const override {
    sight.storage = AsStored(Inspector::StorageOf(this->SlotsOf(entity)));
  }
  size_t StorageBytes(Entity& entity) const override {
    const size_t capacity = this->SlotsOf(entity).capacity();
    return capacity != 0 ? ArrayBlockBytes(this->storage, capacity) : 0;
  }
};

Ptr Identity(const Ptr& pointer) { return pointer; }

struct StrongBinding {
  static auto Make(const Ptr& target) { return Memory::Bind(&Identity, target); }
  static const auto& TargetIn(const auto& closure) { return std::get<0>(closure.bound); }
};

struct WeakBinding {
  static auto Make(const Ptr& target) { return Memory::BindWeak(&Entity::Self, target); }
  static const auto& TargetIn(const auto& closure) { return closure.callable.target; }
};

using Callback = Memory::Function<Ptr()>;

// Storing binds a new closure, and loading calls it.
template <class Binding, class Owner = Plain<Callback>>
class FunctionAdapter final : public Adapter<Owner> {
  using Adapter<Owner>::SlotsOf;
  using Closure = decltype(Binding::Make({}));

 public:
  FunctionAdapter() { this->storage = LayoutOf<Closure>(); }

  void Inspect(Entity& entity, Sight& sight) const override {
    sight.storage = AsStored(Inspector::ClosureOf(SlotsOf(entity)));
  }
  void InspectStorage(Address start, Sight& sight) const override {
    sight.slots.push_back(AsStored(Binding::TargetIn(*reinterpret_cast<Closure*>(start))));
  }
  size_t StorageBytes(Entity& entity) const override {
    return SlotsOf(entity) ? BlockBytes(sizeof(Closure)) : 0;
  }
  Ptr Load(Entity& entity, size_t /*slot*/) const override { return SlotsOf(entity)(); }
  void Store(Entity& entity, size_t /*slot*/, const Ptr& value) const override {
    SlotsOf(entity) = value ? Callback(Binding::Make(value)) : nullptr;
  }
};

}  // namespace

const TestType* FindStorageType(ObjectType type) {
  using enum ObjectType;
  // clang-format off
  switch (type) {
    case kPointerArray: return Instance<ArrayAdapter<Ptr>>();
    case kRecordArray: return Instance<ArrayAdapter<Record>>();
    case kAlignedArray: return Instance<ArrayAdapter<AlignedElement>>();
    case kByteArray: return Instance<ByteArrayAdapter>();
    case kVector: return Instance<VectorAdapter<Ptr>>();
    case kRecordVector: return Instance<VectorAdapter<Record>>();
    case kFunction: return Instance<FunctionAdapter<StrongBinding>>();
    case kWeakFunction: return Instance<FunctionAdapter<WeakBinding>>();
    case kFixedVector: return Instance<VectorAdapter<Ptr, Settled<Memory::Vector<Ptr>>>>();
    case kVectorOwner: return Instance<VectorAdapter<Record, Reporting<Memory::Vector<Record>>>>();
    case kFunctionOwner: return Instance<FunctionAdapter<StrongBinding, Reporting<Callback>>>();
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace Models
