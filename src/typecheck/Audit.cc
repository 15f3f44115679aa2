#include "typecheck/Audit.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "reflection/Layout.h"

namespace Memory::Detail {
namespace {

using Reflection::TypeInfo;

struct Elements {
  std::byte* first;
  std::size_t count;
};

Elements ElementsIn(const BlockInfo& block) {
  auto* const payload = AddressIn<std::byte>(block.payload);
  if (!block.is_array) return {payload, 1};
  return {payload + ElementsOffset(block.type->alignment),
          AddressIn<ArrayPrefix>(block.payload)->size};
}

class Walk final : public Reflection::Tracer {
 public:
  explicit Walk(const Inspector& inspector) : inspector_(inspector) {}

  void Add(Word bits) {
    if (!HasTarget(bits)) return;
    BlockInfo block = inspector_.Describe(bits & kAddressMask);
    if (block.state == BlockState::kStub) block = inspector_.Describe(block.moved_to);
    if (block.state == BlockState::kLive && seen_.insert(block.payload).second) {
      blocks_.push_back(block);
    }
  }

  std::vector<BlockInfo> Finish() {
    // NOLINTNEXTLINE(modernize-loop-convert): tracing appends.
    for (std::size_t next = 0; next < blocks_.size(); ++next) {
      const auto trace = blocks_[next].type->trace;
      const Elements elements = ElementsIn(blocks_[next]);
      if (trace != nullptr) trace(elements.first, elements.count, *this);
      Flush();
    }
    return std::move(blocks_);
  }

 private:
  void Take(std::span<Slot* const> slots) override {
    for (const Slot* slot : slots) Add(slot->bits);
  }

  const Inspector& inspector_;
  std::set<std::uintptr_t> seen_;
  std::vector<BlockInfo> blocks_;
};

void AddVirtualBases(const TypeInfo& type, std::set<const TypeInfo*>& found) {
  for (const Reflection::BaseInfo& base : type.bases) {
    if (base.is_virtual) found.insert(base.type);
    AddVirtualBases(*base.type, found);
  }
}

// The room that a class takes as a base, or a little more: its virtual bases lie elsewhere, though
// one of a single word may share its vtable pointer.
std::size_t SizeAsBase(const TypeInfo& type) {
  std::set<const TypeInfo*> elsewhere;
  AddVirtualBases(type, elsewhere);
  std::size_t size = type.size;
  for (const TypeInfo* base : elsewhere) {
    if (const std::size_t taken = SizeAsBase(*base); taken > sizeof(Word))
      size -= std::min(size, taken);
  }
  return size;
}

// The offset of the first whole word that is neither listed nor padding; the size if there is none.
std::size_t FindUnlistedWord(const TypeInfo& type, std::byte* object, TestedTypes types) {
  std::vector<bool> covered(type.size);
  const auto cover = [&](const std::byte* start, std::size_t size) {
    const auto first = covered.begin() + (start - object);
    std::fill_n(first, std::min<std::size_t>(size, covered.end() - first), true);
  };
  Reflection::ForEachSubobject(type, object, [&](const TypeInfo& part, std::byte* address) {
    if (part.traits.is_polymorphic || Reflection::HasVirtualBases(part)) {
      cover(address, sizeof(void*));
    }
    const bool is_excused = std::ranges::any_of(types, [&](const TestedType& tested) {
      return tested.has_unlisted_data && *tested.info == part;
    });
    if (!is_excused) return;
    if (part == type) return cover(address, type.size);
    Reflection::ForEachSubobject(part, address, [&](const TypeInfo& base, const std::byte* start) {
      cover(start, SizeAsBase(base));
    });
  });
  Reflection::ForEachMember(type, object, [&](const TypeInfo& member, const std::byte* address) {
    if (!member.traits.is_empty) cover(address, member.size);
  });
  for (std::size_t start = 0, end = 0; start < type.size; start = end + 1) {
    for (end = start; end < type.size && !covered[end];) ++end;
    const std::size_t word = RoundUp(start, sizeof(Word));
    // Reflection does not see `alignas` on a member, so what follows may need all that it has.
    const bool is_padding = end - start < std::min(type.alignment, end & -end);
    if (word + sizeof(Word) <= end && !is_padding) return word;
  }
  return type.size;
}

// `object` is null for the elements of a container.
void CheckClass(const TypeInfo& type, std::byte* object, TestedTypes types,
                std::set<const TypeInfo*>& seen) {
  if (type.alignment < alignof(Word) || !seen.insert(&type).second) return;
  for (const TypeInfo* part : type.parts) CheckClass(*part, nullptr, types, seen);
  if (type.shape != Reflection::Shape::kReflected) return;
  // Only an instance shows where virtual bases lie. Without them nothing is read.
  std::vector<std::byte> stand_in(object == nullptr ? type.size + type.alignment : 0);
  if (object == nullptr && Reflection::HasVirtualBases(type)) return;
  std::byte* const start =
      object != nullptr
          ? object
          : AddressIn<std::byte>(RoundUp(reinterpret_cast<Word>(stand_in.data()), type.alignment));
  Reflection::ForEachMember(type, start, [&](const TypeInfo& member, std::byte* address) {
    CheckClass(member, object != nullptr ? address : nullptr, types, seen);
  });

  const std::size_t offset = FindUnlistedWord(type, start, types);
  if (offset == type.size) return;
  FailTypeCheck(std::string(type.name) + " has a member at offset " + std::to_string(offset) +
                " that MEMORY_REFLECT does not list. List it; or, if it holds no managed pointer, "
                "set kUnlistedData in Memory::Testing and put the class in the list of types.");
}

// A raw pointer into `gone`, or an ObjectPtr to its start that reflection cannot see.
const void* FindWordThatNames(const BlockInfo& gone, const TypeInfo& type, std::byte* object) {
  const void* const raw =
      Reflection::FindRawPointerInto(type, object, {gone.payload, gone.size - kHeaderSize});
  if (raw != nullptr) return raw;
  return Reflection::FindRawPointerInto(type, object, {TagOf(gone.header) | gone.payload, 1});
}

std::string NameMember(const TypeInfo& type, std::byte* object, const std::byte* word) {
  std::string name = "the word at offset " + std::to_string(word - object);
  Reflection::ForEachSubobject(type, object, [&](const TypeInfo& part, const std::byte* address) {
    for (const Reflection::PropertyInfo& property : part.GetProperties()) {
      const std::byte* const start = address + property.GetPropertyOffset();
      if (start <= word && word < start + property.type->size) name = property.name;
    }
  });
  return name;
}

}  // namespace

void FailTypeCheck(const std::string& cause) {
  std::fprintf(stderr, "Memory: %s\n", cause.c_str());
  std::abort();
}

std::vector<BlockInfo> FindReachable(const Inspector& inspector,
                                     std::span<const RootPtr<const std::byte>> roots) {
  Walk walk(inspector);
  for (const RootPtr<const std::byte>& root : roots) walk.Add(Inspector::Word(root));
  return walk.Finish();
}

void CheckAllIsListed(const BlockInfo& block, TestedTypes types) {
  const Elements elements = ElementsIn(block);
  std::set<const TypeInfo*> seen;
  CheckClass(*block.type, elements.count != 0 ? elements.first : nullptr, types, seen);
}

void CheckNoneNames(const BlockInfo& gone, const BlockInfo& block) {
  const TypeInfo& type = *block.type;
  const Elements elements = ElementsIn(block);
  for (std::size_t index = 0; index < elements.count; ++index) {
    std::byte* const element = elements.first + index * type.size;
    const void* const word = FindWordThatNames(gone, type, element);
    if (word == nullptr) continue;
    const bool could_move = !gone.large && (gone.is_array || gone.type->GetMoveRule().Moves());
    FailTypeCheck(std::string(type.name) + " keeps, in " +
                  NameMember(type, element, static_cast<const std::byte*>(word)) +
                  ", the old address of a " + std::string(gone.type->name) +
                  (could_move ? " that has moved or died." : " that has died.") +
                  " Hold it by a reflected ObjectPtr, or by Bind in place of a captured `this`" +
                  (could_move ? "; or remove MEMORY_MOVABLE and keep it alive." : "."));
  }
}

}  // namespace Memory::Detail
