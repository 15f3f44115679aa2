// Test types whose only pointers are in a standard container or wrapper.

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <unordered_map>
#include <unordered_set>

#include "models/harness/types/Wrappers.h"

namespace Models {
namespace {

template <class Map>
struct Values {
  [[nodiscard]] const Ptr* Find(size_t slot) const {
    const auto found = map.find(slot);
    return found != map.end() ? &found->second : nullptr;
  }
  void Store(size_t slot, const Ptr& value) {
    map.erase(slot);
    if (value) map.emplace(slot, value);
  }

  Map map;
  MEMORY_REFLECT(Values, map);
};

struct Deep {
  [[nodiscard]] const Ptr* Find(size_t slot) const {
    const auto row = rows.find(slot / 2);
    if (row == rows.end() || !row->second[slot % 2]) return nullptr;
    return &row->second[slot % 2]->second;
  }
  void Store(size_t slot, const Ptr& value) {
    rows.try_emplace(slot / 2, 2).first->second[slot % 2].emplace(0, value);
  }

  std::map<size_t, std::vector<std::optional<std::pair<int, Ptr>>>> rows;
  MEMORY_REFLECT(Deep, rows);
};

const Ptr* KeyOf(const Ptr* element) { return element; }
const Ptr* KeyOf(const std::pair<const Ptr, int>* element) { return &element->first; }

uint64_t IdentityOf(const Ptr& pointer) {
  return Memory::Detail::IdentityOf(Memory::Inspector::Word(pointer));
}

// The pointers are keys, and a slot remembers only its key's identity. So a slot reads null if an
// identity changes, or if a lookup by order or hash stops working.
template <class Container>
class KeySlots {
 public:
  [[nodiscard]] StoredPointer Stored(size_t slot) {
    const Ptr* key = Find(slot);
    return key != nullptr ? AsStored(*key) : StoredPointer{};
  }

  Ptr Load(size_t slot) {
    const Ptr* key = Find(slot);
    if (key == nullptr) return nullptr;
    if constexpr (kIsHeap) {
      return std::is_heap(ItemsOf(keys_).begin(), ItemsOf(keys_).end()) ? *key : nullptr;
    } else {
      return keys_.contains(*key) ? *key : nullptr;
    }
  }

  void Store(size_t slot, const Ptr& value) {
    if (const Ptr* old = Find(slot); old != nullptr && Uses(slot) == 1) Remove(Ptr(*old));
    identities_[slot] = value ? IdentityOf(value) : 0;
    if (!value || Uses(slot) > 1) return;
    if constexpr (requires { typename Container::mapped_type; }) {
      keys_.emplace(value, 0);
    } else {
      keys_.emplace(value);
    }
  }

  // There is one key for each distinct identity.
  [[nodiscard]] bool Intact() const {
    size_t distinct = 0;
    for (const uint64_t* at = identities_; at != std::end(identities_); ++at) {
      if (*at != 0 && std::find(identities_, at, *at) == at) ++distinct;
    }
    return distinct == keys_.size();
  }

 private:
  static constexpr bool kIsHeap = requires { typename Container::container_type; };

  const Ptr* Find(size_t slot) {
    if (identities_[slot] == 0) return nullptr;
    for (const auto& element : ItemsOf(keys_)) {
      if (IdentityOf(*KeyOf(&element)) == identities_[slot]) return KeyOf(&element);
    }
    return nullptr;
  }
  [[nodiscard]] auto Uses(size_t slot) const {
    return std::ranges::count(identities_, identities_[slot]);
  }
  void Remove(const Ptr& key) {
    if constexpr (kIsHeap) {
      std::erase(ItemsOf(keys_), key);
      std::make_heap(ItemsOf(keys_).begin(), ItemsOf(keys_).end());
    } else {
      keys_.erase(key);
    }
  }

  Container keys_;
  uint64_t identities_[4] = {};
  MEMORY_REFLECT(KeySlots, keys_, identities_);
};

template <class Slots>
constexpr auto kFixed = Instance<FixedAdapter<Plain<Slots>>>;
template <class Container>
constexpr auto kSparse = kFixed<SparseSlots<Container>>;
template <class Container>
constexpr auto kKeys = Instance<FixedAdapter<Reporting<KeySlots<Container>>>>;
template <class Container>
constexpr auto kGrowing = Instance<SequenceAdapter<Plain<Container>>>;
template <class Container>
constexpr auto kGrowingInPlace = Instance<SequenceAdapter<Settled<Container>>>;

}  // namespace

const TestType* FindContainerType(ObjectType type) {
  using enum ObjectType;
  // clang-format off
  switch (type) {
    case kCArray: return kFixed<CArraySlots>();
    case kNested: return kFixed<NestedSlots>();
    case kStdArray: return kFixed<StdArraySlots>();
    case kPair: return kFixed<PairSlots>();
    case kTuple: return kFixed<TupleSlots>();
    case kCustom: return kFixed<Ring<false>>();
    case kMovableCustom: return kFixed<Ring<true>>();
    case kOptional: return kSparse<Optionals>();
    case kVariant: return kSparse<Variants>();
    case kUniquePtr: return kSparse<Owned>();
    case kMap: return kSparse<Values<std::map<size_t, Ptr>>>();
    case kUnorderedMap: return kSparse<Values<std::unordered_map<size_t, Ptr>>>();
    case kDeep: return kSparse<Deep>();
    case kStdVector: return kGrowing<std::vector<Ptr>>();
    case kFixedStdVector: return kGrowingInPlace<std::vector<Ptr>>();
    case kDeque: return kGrowingInPlace<std::deque<Ptr>>();
    case kList: return kGrowing<std::list<Ptr>>();
    case kQueue: return kGrowingInPlace<std::queue<Ptr>>();
    case kStack: return kGrowing<std::stack<Ptr, std::vector<Ptr>>>();
    case kSet: return kKeys<std::set<Ptr>>();
    case kUnorderedSet: return kKeys<std::unordered_set<Ptr>>();
    case kKeyMap: return kKeys<std::map<Ptr, int>>();
    case kUnorderedKeyMap: return kKeys<std::unordered_map<Ptr, int>>();
    case kPriorityQueue: return kKeys<std::priority_queue<Ptr>>();
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace Models
