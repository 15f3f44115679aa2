#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <cstddef>
#include <vector>

#include "allocator/Allocator.h"

namespace {

// Fixed, so that instructions can be counted for a known number of them.
constexpr int kIterations = 200'000;

struct Plain {
  std::size_t words[4] = {};
};
struct alignas(64) Aligned : Plain {};
struct First {
  virtual ~First() = default;
};
struct Second {
  virtual ~Second() = default;
};
struct Derived : First, Second, Plain {};

struct New {
  template <typename T>
  static T* Make() {
    return new T();
  }
  static void Destroy(auto* object) { delete object; }
};

struct Xnew {
  template <typename T>
  static T* Make() {
    return Memory::xnew<T>();
  }
  static void Destroy(auto* object) { Memory::xdelete(object); }
};

// Not inlined, so that CountInstructions.sh can find it by name.
template <typename Way, typename T, typename Base = T>
[[gnu::noinline]] void MakeAndDestroy(benchmark::State& state) {
  for (auto _ : state) {
    Base* object = Way::template Make<T>();
    benchmark::DoNotOptimize(object);
    Way::Destroy(object);
  }
}

template <typename Way>
void MillionLive(benchmark::State& state) {
  std::vector<Plain*> objects(1'000'000);
  for (auto _ : state) {
    for (Plain*& object : objects) object = Way::template Make<Plain>();
    benchmark::DoNotOptimize(objects.data());
    state.counters["guarded_blocks"] =
        static_cast<double>(Memory::DebugAllocator::GetStats().live_blocks);
    for (Plain* object : objects) Way::Destroy(object);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["process_peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

BENCHMARK(MakeAndDestroy<New, Plain>)->Name("Plain/new")->Iterations(kIterations);
BENCHMARK(MakeAndDestroy<Xnew, Plain>)->Name("Plain/xnew")->Iterations(kIterations);
BENCHMARK(MakeAndDestroy<New, Aligned>)->Name("Aligned/new")->Iterations(kIterations);
BENCHMARK(MakeAndDestroy<Xnew, Aligned>)->Name("Aligned/xnew")->Iterations(kIterations);
BENCHMARK(MakeAndDestroy<New, Derived, Second>)->Name("SecondBase/new")->Iterations(kIterations);
BENCHMARK(MakeAndDestroy<Xnew, Derived, Second>)->Name("SecondBase/xnew")->Iterations(kIterations);
BENCHMARK(MillionLive<New>)->Name("MillionLive/new")->Unit(benchmark::kMillisecond);
BENCHMARK(MillionLive<Xnew>)->Name("MillionLive/xnew")->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
