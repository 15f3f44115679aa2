// Vector, arrays, Function and xnew.

#include <algorithm>
#include <functional>
#include <string>

#include "bench/operations/Operation.h"

namespace Bench {
namespace {

using Memory::ObjectPtr;
using Memory::Vector;
using Pointer = ObjectPtr<Node>;

template <class List>
double Push(std::size_t size) {
  const typename List::value_type value{};
  List list;
  return TimeEach(size, [&](std::size_t) { list.push_back(value); });
}

template <class List>
double ManyShort(std::size_t size) {
  return TimeEach(size, [](std::size_t) {
    List list;
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): growing is what is timed.
    for (long value = 0; value < 3; ++value) list.push_back(value);
    Use(list);
  });
}

// Applies `kAction` once, to a list of `size` elements.
template <class List, auto kAction>
double Whole(std::size_t size) {
  List list(size);
  return Time([&] {
    kAction(list);
    Use(list);
  });
}

constexpr auto kIndex = [](auto& list) {
  for (std::size_t index = 0; index < list.size(); ++index) Use(+list[index]);
};
constexpr auto kIterate = [](auto& list) {
  for (const auto element : list) Use(element);
};
constexpr auto kCopy = []<class List>(List& list) { Use(List(list)); };
constexpr auto kResize = [](auto& list) { list.resize(2 * list.size()); };
constexpr auto kEraseAndInsert = [](auto& list) {
  list.erase(list.begin());
  list.insert(list.begin(), {});
};
constexpr auto kReverse = [](auto& list) { std::reverse(list.begin(), list.end()); };
constexpr auto kPop = [](auto& list) {
  for (; !list.empty(); Use(list)) list.pop_back();
};

template <class Element, auto kAction>
constexpr Operation OnVectors(std::string_view name) {
  return {name, Whole<Vector<Element>, kAction>, Whole<std::vector<Element>, kAction>};
}

template <class Family, class Element>
double MakeLongArray(std::size_t size) {
  return Time([&] { Use(Family::template MakeArray<Element>(size)); });
}

template <class Family>
double MakeShortArrays(std::size_t size) {
  std::vector<typename Family::template Ptr<long[]>> made(size);
  return TimeEach(size, [&](std::size_t index) {
    made[index] = Family::template MakeArray<long>(1 + index % 8);
  });
}

template <class Family, class Element>
double IndexArray(std::size_t size) {
  const auto array = Family::template MakeArray<Element>(size);
  return TimeEach(size, [&](std::size_t index) { Use(Element(array[index])); });
}

using OurCallback = Memory::Function<long(long)>;
using StandardCallback = std::function<long(long)>;

OurCallback BindOurs(const Pointer& node) { return Memory::Bind(&Node::Add, node); }
OurCallback BindOursWeakly(const Pointer& node) { return Memory::BindWeak(&Node::Add, node); }
StandardCallback BindStandard(const std::shared_ptr<Node>& node) {
  return std::bind_front(&Node::Add, node);
}
StandardCallback BindStandardWeakly(const std::shared_ptr<Node>& node) {
  return [weak = std::weak_ptr(node)](long amount) {
    const std::shared_ptr<Node> locked = weak.lock();
    return locked ? locked->Add(amount) : 0;
  };
}
template <class Callback>
Callback Capture(const Pointer& node) {
  return [value = node->value](long amount) { return value + amount; };
}

template <class Family, auto kBind>
double MakeCallbacks(std::size_t size) {
  const auto node = Family::template Make<Node>();
  std::vector<decltype(kBind(node))> callbacks(size);
  return TimeEach(size, [&](std::size_t index) { callbacks[index] = kBind(node); });
}

template <class Family, auto kBind>
double Call(std::size_t size) {
  const auto node = Family::template Make<Node>();
  std::vector<decltype(kBind(node))> callbacks(size);
  for (auto& callback : callbacks) callback = kBind(node);
  return TimeEach(size, [&](std::size_t index) { Use(callbacks[index](1)); });
}

using Words = std::array<long, 4>;

template <bool kOurs>
double NewAndDelete(std::size_t size) {
  std::vector<Words*> objects(size);
  return Time([&] {
    for (Words*& object : objects) object = kOurs ? Memory::xnew<Words>() : new Words();
    Use(objects);
    for (Words* object : objects) kOurs ? Memory::xdelete(object) : delete object;
  });
}

constexpr Operation kOperations[] = {
    {"vector-push", Push<Vector<long>>, Push<std::vector<long>>},
    {"vector-push-pointer", Push<Vector<Pointer>>, Push<std::vector<Pointer>>},
    {"vector-push-string", Push<Vector<std::string>>, Push<std::vector<std::string>>},
    {"vector-of-three", ManyShort<Vector<long>>, ManyShort<std::vector<long>>},
    OnVectors<long, kIndex>("vector-index"),
    OnVectors<long, kIterate>("vector-iterate"),
    OnVectors<Pointer, kIterate>("vector-iterate-pointers"),
    OnVectors<long, kCopy>("vector-copy"),
    OnVectors<Pointer, kCopy>("vector-copy-pointers"),
    OnVectors<long, kResize>("vector-resize"),
    OnVectors<long, kEraseAndInsert>("vector-erase-insert"),
    OnVectors<Pointer, kEraseAndInsert>("vector-erase-insert-pointers"),
    OnVectors<Pointer, kReverse>("vector-reverse-pointers"),
    OnVectors<long, kPop>("vector-pop"),
    {"array-make", MakeLongArray<Managed, long>, MakeLongArray<Standard, long>},
    {"array-make-short", MakeShortArrays<Managed>, MakeShortArrays<Standard>},
    {"array-index", IndexArray<Managed, long>, IndexArray<Standard, long>},
    {"array-index-pointers", IndexArray<Managed, Pointer>, IndexArray<Standard, Pointer>},
    {"function-make", MakeCallbacks<Managed, Capture<OurCallback>>,
     MakeCallbacks<Managed, Capture<StandardCallback>>},
    {"function-call", Call<Managed, Capture<OurCallback>>,
     Call<Managed, Capture<StandardCallback>>},
    {"function-bind", MakeCallbacks<Managed, BindOurs>, MakeCallbacks<Standard, BindStandard>},
    {"function-call-bound", Call<Managed, BindOurs>, Call<Standard, BindStandard>},
    {"function-call-weak", Call<Managed, BindOursWeakly>, Call<Standard, BindStandardWeakly>},
    {"xnew", NewAndDelete<true>, NewAndDelete<false>},
};

}  // namespace

std::span<const Operation> ContainerOperations() { return kOperations; }

}  // namespace Bench
