#include <algorithm>
#include <unordered_map>

#include "collector/runtime/Owners.h"
#include "memory/Profiling.h"

namespace Memory {
namespace Internal {
namespace {

template <class Action>
void ForEachTargetOf(const TypeInfo& type, void* value, const Action& action) {
  if (type.trace == nullptr) return;
  SlotVisitor visitor([&](const Slot& slot) { action(BlockOf(slot.bits).Current()); });
  type.trace(value, 1, visitor);
  visitor.Flush();
}

bool PointsTo(const TypeInfo& type, void* value, const Accessor& target) {
  bool found = false;
  ForEachTargetOf(type, value, [&](const Accessor& reached) { found |= &reached == &target; });
  return found;
}

// Goes on into reflected members, as ".stats.owner".
std::string MemberLeadingTo(const TypeInfo& type, void* value, const Accessor& target) {
  for (const Reflection::PropertyInfo& property : type.GetProperties()) {
    void* member = static_cast<std::byte*>(value) + property.GetPropertyOffset();
    if (PointsTo(*property.type, member, target)) {
      return "." + std::string(property.name) + MemberLeadingTo(*property.type, member, target);
    }
  }
  for (const Reflection::BaseInfo& base : type.bases) {
    std::string member = MemberLeadingTo(*base.type, base.upcast(value), target);
    if (!member.empty()) return member;
  }
  return "";
}

RootPath::Link LinkOf(const Accessor& object, const Accessor* next) {
  const TypeInfo& type = *object.Type().info;
  RootPath::Link link{&type.Canonical(), object.Type().is_array, object.Element(0), ""};
  for (std::size_t index = 0; next != nullptr && index < object.Count(); ++index) {
    if (!PointsTo(type, object.Element(index), *next)) continue;
    if (link.is_array) link.member = "[" + std::to_string(index) + "]";
    link.member += MemberLeadingTo(type, object.Element(index), *next);
    break;
  }
  return link;
}

// Breadth first, from each kind of origin in turn.
class Search {
 public:
  explicit Search(const Accessor& goal) : goal_(goal) {}

  void Start(const Accessor& object, RootPath::Origin origin, const void* root) {
    Reach(object, {nullptr, origin, root});
  }

  bool Run() {
    for (; next_ < queue_.size() && !steps_.contains(&goal_); ++next_) {
      const Accessor& holder = *queue_[next_];
      Step step = steps_.at(&holder);
      step.holder = &holder;
      SlotVisitor visitor([&](const Slot& slot) { Reach(BlockOf(slot.bits).Current(), step); });
      holder.Trace(visitor);
      visitor.Flush();
    }
    return steps_.contains(&goal_);
  }

  [[nodiscard]] RootPath Path() const {
    RootPath path{steps_.at(&goal_).origin, steps_.at(&goal_).root, {}};
    const Accessor* next = nullptr;
    for (const Accessor* object = &goal_; object != nullptr; object = steps_.at(object).holder) {
      path.links.push_back(LinkOf(*object, std::exchange(next, object)));
    }
    std::ranges::reverse(path.links);
    return path;
  }

 private:
  struct Step {
    const Accessor* holder;
    RootPath::Origin origin;
    const void* root;
  };

  void Reach(const Accessor& object, const Step& step) {
    if (object.IsObject() && steps_.emplace(&object, step).second) queue_.push_back(&object);
  }

  const Accessor& goal_;
  std::unordered_map<const Accessor*, Step> steps_;
  std::vector<const Accessor*> queue_;
  std::size_t next_ = 0;
};

RootPath FindPath(Mutator& self, const Accessor& goal, Address lowest) {
  Heap& heap = self.GetHeap();
  Search search(goal);
  for (const CellTable* table : {&heap.roots, &heap.pins}) {
    const bool is_root = table->Kind() == CellKind::kRoot;
    table->ForEachTarget([&](const Cell& cell) {
      search.Start(heap.TargetOf(cell.Bits()),
                   is_root ? RootPath::Origin::kRootPtr : RootPath::Origin::kPinnedPtr,
                   HolderOf(cell));
    });
  }
  if (search.Run()) return search.Path();

  heap.stacks.SetOwn(self.injected, lowest);
  heap.ForEachBlockOnStacks([&](Accessor& block, Address /*where*/) {
    const Accessor& object = block.Current();
    if (!heap.epoch.IsDead(object)) search.Start(object, RootPath::Origin::kStack, nullptr);
  });
  return search.Run() ? search.Path() : RootPath{};
}

RootPath StopAndFindPath(Word bits, Address lowest) {
  Mutator& self = MemberFor(bits);
  // Waiting for other threads is a safe point, and only a cell follows its target through one.
  Detail::CellStorage<CellKind::kWeak> goal;
  goal.Store({bits});
  RootPath path;
  Collector::Of(self).Inspect([&](Turn& /*turn*/, bool objects_are_whole) {
    if (!objects_are_whole) {
      Fatal(
          {"FindPathTo works only in the innermost heap, and outside managed constructors and "
           "destructors."});
    }
    if (HasTarget(goal.Peek())) path = FindPath(self, self.GetHeap().TargetOf(goal.Peek()), lowest);
  });
  return path;
}

}  // namespace
}  // namespace Internal

void Detail::FindPathTo(PathQuestion& question) {
  Internal::CallWithRegistersOnStack(
      &question, 0, [](void* erased, std::uint64_t /*unused*/, Internal::Address lowest) {
        PathQuestion& asked = *static_cast<PathQuestion*>(erased);
        const Word bits = asked.peek(asked.pointer);
        if (HasTarget(bits)) asked.answer = Internal::StopAndFindPath(bits, lowest);
      });
}

std::string RootPath::Describe() const {
  constexpr std::string_view kOrigins[] = {"unreachable", "RootPtr", "PinnedPtr", "a stack"};
  std::string text(kOrigins[static_cast<std::size_t>(origin)]);
  for (const Link& link : links) {
    text.append(" -> ").append(link.type->name);
    text.append(link.is_array && link.member.empty() ? "[]" : link.member);
  }
  return text;
}

}  // namespace Memory
