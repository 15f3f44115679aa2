#pragma once

// The workloads are written once, over an adapter for each heap, which gives:
//
//   Ptr<T>, Local<T>, Root<T>   a member; a local between safe points; a local across them
//   Make<T>(args...)            allocates and constructs
//   Array<E>, MakeArray<E>(n)   a rooted array of numbers or of Ptr<T>
//   Allocator<T>                for the standard containers and strings in managed objects
//   StartHeap()                 called first
//   SafePoint(), EndFrame()     natural places to collect: all that is due, or a frame's share
//   Collect(), ReleaseMemory()  a full collection; one that also gives back all it can
//   MovableShare<Types...>()    the share of those types' objects that can move
//   kTraces                     whether cycles are collected
//   kSharesHeap                 whether threads can share objects; if so, AllowThreads() comes
//   first JoinedThread, WaitingThread scopes in which a worker uses the heap, and a thread only
//   waits
//
// A managed class is `struct T BENCH_MANAGED(T) {...}`, and lists all its members in one of:
//
//   BENCH_DATA(T, ...)           numbers only
//   BENCH_FIELDS(T, ...)         also pointers and strings
//   BENCH_BASE(T, ...)           the same, for the root of a hierarchy with a virtual destructor
//   BENCH_DERIVED(T, Base, ...)  also standard containers of pointers

#if defined(BENCH_BOEHM)
#include "bench/heaps/Boehm.h"
#elif defined(BENCH_OILPAN)
#include "bench/heaps/Oilpan.h"
#elif defined(BENCH_SHARED_PTR) || defined(BENCH_MIMALLOC)
#include "bench/heaps/SharedPtr.h"
#else
#include "bench/heaps/Ours.h"
#endif

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace Bench {

using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;
template <class T>
using StdVector = std::vector<T, Allocator<T>>;
template <class Key, class Value>
using StdMap = std::map<Key, Value, std::less<Key>, Allocator<std::pair<const Key, Value>>>;

}  // namespace Bench
