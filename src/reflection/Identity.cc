// A shared library that hides its symbols has its own copy of each TypeInfo. Every copy works for
// the objects that its library makes; this picks the one that stands for the type.

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <mutex>

#include "reflection/TypeInfo.h"

namespace Memory::Reflection {
namespace {

constinit std::mutex known_mutex;
constinit const TypeInfo* last_known = nullptr;

// The executable or library that holds `type`. It stays loaded from now on, since the collector
// calls its tracers and destructors at times that the program does not choose.
const void* KeepModuleOf(const TypeInfo& type) {
  Dl_info symbol;
  link_map* module = nullptr;
  if (dladdr1(&type, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
    return nullptr;
  }
  if (module->l_name[0] != '\0') dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return module;
}

// How the two compilers spell what is private to one file.
bool IsPrivate(std::string_view name) {
  constexpr std::string_view kMarks[] = {"(anonymous", "{anonymous", "(lambda", "<lambda",
                                         "(unnamed",   "<unnamed",   ")::"};
  return std::ranges::any_of(kMarks, [&](auto mark) { return name.find(mark) != name.npos; });
}

bool AreAlike(const TypeInfo& left, const TypeInfo& right) {
  return left.name == right.name && left.size == right.size && left.alignment == right.alignment &&
         std::ranges::equal(left.properties, right.properties, {}, &PropertyInfo::name,
                            &PropertyInfo::name);
}

}  // namespace

const TypeInfo& TypeInfo::FindCanonical() const {
  // Before the lock: a library's constructors run under the loader's lock, and may come here.
  const void* const module = KeepModuleOf(*this);
  const std::lock_guard lock(known_mutex);
  if (const TypeInfo* found = cache->canonical.load(std::memory_order_relaxed)) return *found;
  const TypeInfo* found = IsPrivate(name) ? nullptr : last_known;
  while (found != nullptr && (found->cache->module == module || !AreAlike(*found, *this))) {
    found = found->cache->earlier_known;
  }
  if (found == nullptr) {
    cache->module = module;
    cache->earlier_known = last_known;
    found = last_known = this;
  }
  cache->canonical.store(found, std::memory_order_release);
  return *found;
}

}  // namespace Memory::Reflection
