// The scene that edits a Vector and a std::vector alike, with steps between.

#include <algorithm>
#include <list>
#include <random>
#include <string>
#include <vector>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MakePtr;
using Memory::ObjectPtr;

// The two kinds of element. Each stands for a number, and its default value for 0.
struct Pointers {
  using Element = ObjectPtr<Bead>;
  static Element Make(size_t number) { return MakePtr<Bead>(number); }
  static bool Is(const Element& bead, size_t number) {
    return bead ? bead->number == number : number == 0;
  }
};
struct Strings {
  using Element = std::string;
  // Short ones point into themselves, and long ones own memory.
  static Element Make(size_t number) {
    return std::string(number % 2 * 20, '-') + std::to_string(number);
  }
  static bool Is(const Element& text, size_t number) {
    return number == 0 ? text.empty() : text == Make(number);
  }
};

template <class Element>
struct Owner {
  Memory::Vector<Element> items;
  MEMORY_REFLECT(Owner, items);
  MEMORY_MOVABLE(Owner);
};

template <class Kind>
class Mirror {
 public:
  Mirror(Scene& scene, size_t seed) : scene_(scene), random_(seed + 1) {}

  void Play() {
    constexpr size_t kRounds = 24;
    for (size_t round = 0; round < kRounds; ++round) {
      // With no room to spare, growing moves the element that an argument names.
      if (Below(2) == 0) owner_->items.shrink_to_fit();
      numbers_.empty() || Below(3) == 0 ? EditAny() : EditFilled();
      if (Below(2) == 0) Compare(owner_->items);
      Below(2) == 0 ? scene_.inspector.StartCycle(Memory::MovePolicy::kAll)
                    : scene_.inspector.StartYoungCycle();
      for (size_t steps = Below(8); steps > 0; --steps) scene_.inspector.StepWork(1 + Below(16));
    }
    scene_.FinishCycle();
    Compare(owner_->items);
    CompareCopies();
  }

 private:
  using Element = typename Kind::Element;
  using Vector = Memory::Vector<Element>;

  // The standard fixes this engine's output, but not a distribution's.
  size_t Below(size_t bound) { return random_() / 16 % bound; }

  void EditAny() {
    const size_t count = Below(24);
    const size_t at = Below(numbers_.size() + 1);
    const Element fresh = Kind::Make(++made_);
    switch (Below(6)) {
      case 0:
        owner_->items.resize(count);
        numbers_.resize(count);
        break;
      case 1:
        owner_->items = Vector(count, fresh);
        numbers_.assign(count, made_);
        break;
      case 2:
        owner_->items = {fresh, Element(), fresh};
        numbers_ = {made_, 0, made_};
        break;
      case 3:
        owner_->items.clear();
        numbers_.clear();
        break;
      default:
        for (size_t i = 0; i <= count / 2; ++i) {
          RequireAt(owner_->items.insert(owner_->items.begin() + at, Kind::Make(++made_)), at);
          numbers_.insert(numbers_.begin() + at, made_);
        }
    }
  }

  void EditFilled() {
    Vector& real = owner_->items;
    const size_t at = Below(numbers_.size());
    const size_t end = at + Below(numbers_.size() - at + 1);
    const size_t number = numbers_[at];
    switch (Below(8)) {
      case 0:
        real.push_back(real[at]);
        numbers_.push_back(number);
        break;
      case 1:
        real.resize(2 * end, real[at]);
        numbers_.resize(2 * end, number);
        break;
      case 2:
        RequireAt(real.insert(real.begin() + end, real[at]), end);
        numbers_.insert(numbers_.begin() + end, number);
        break;
      case 3:
        RequireAt(real.emplace(real.begin() + at / 2, real[at]), at / 2);
        numbers_.insert(numbers_.begin() + at / 2, number);
        break;
      case 4:
        RequireAt(real.erase(real.begin() + at, real.begin() + end), at);
        numbers_.erase(numbers_.begin() + at, numbers_.begin() + end);
        break;
      case 5:
        real = Vector(real.begin() + at, real.end());
        numbers_.erase(numbers_.begin(), numbers_.begin() + at);
        break;
      case 6: {
        const std::vector<Element> reversed(real.rbegin(), real.rend());
        real = Vector(reversed.begin(), reversed.end());
        std::ranges::reverse(numbers_);
        break;
      }
      default:
        real.pop_back();
        numbers_.pop_back();
    }
  }

  void RequireAt(typename Vector::iterator position, size_t index) {
    scene_.Require(position == owner_->items.begin() + index, Oracle::kGraph,
                   "a Vector gives the wrong iterator");
  }

  void Compare(const Vector& vector) {
    const bool same =
        vector.size() <= vector.capacity() && vector.empty() == numbers_.empty() &&
        std::equal(vector.begin(), vector.end(), numbers_.begin(), numbers_.end(), Kind::Is);
    scene_.Require(same, Oracle::kGraph, "a Vector differs from a std::vector");
  }

  void CompareCopies() {
    // A list's iterators do not give its length.
    const std::list<Element> list(owner_->items.begin(), owner_->items.end());
    Vector copy(list.begin(), list.end());
    Compare(copy);
    bool right = copy == owner_->items;
    copy.push_back(Kind::Make(++made_));
    right = right && copy != owner_->items && owner_->items != copy;
    for (size_t i = 0; i < copy.size(); ++i) {
      Vector changed = copy;
      changed[i] = Kind::Make(++made_);
      right = right && changed != copy;
    }
    scene_.Require(right, Oracle::kGraph, "== is wrong about two Vectors");
  }

  Scene& scene_;
  std::minstd_rand random_;
  const Memory::RootPtr<Owner<Element>> owner_ = MakePtr<Owner<Element>>();
  std::vector<size_t> numbers_;
  size_t made_ = 0;
};

// Storage that was made under an inner heap must not stay there once an outer Vector has it.
void AssignUnderInnerHeap(World& world) {
  Scene scene(world, {});
  const Memory::RootPtr numbers = Memory::MakePtr<Memory::Vector<int>>();
  {
    const Memory::ScopedHeap inner({}, Memory::Tuning{});
    *numbers = Memory::Vector<int>(3);
  }
  scene.RequireLive(2);
}

}  // namespace

void PlayVector(World& world, size_t size, size_t scale) {
  AssignUnderInnerHeap(world);
  Scene scene(world, {.scale = scale});
  size % 2 == 0 ? Mirror<Pointers>(scene, size).Play() : Mirror<Strings>(scene, size).Play();
}

}  // namespace Models
