// Usage: host PLUGIN...
// Checks that this program, the module that it links and the plug-ins share a collector and types.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "Module.h"

namespace {

void Expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("expected %s\n", what);
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<Module> modules(argc);
  std::vector<void*> plugins;
  // Plug-ins first, so that one of theirs is the TypeInfo that stands for the type.
  for (int i = 1; i < argc; ++i) {
    plugins.push_back(dlopen(argv[i], RTLD_NOW | RTLD_LOCAL));
    Expect(plugins.back() != nullptr, dlerror());
    reinterpret_cast<decltype(&GetModule)>(dlsym(plugins.back(), "GetModule"))(&modules[i]);
  }
  GetModule(modules.data());

  int destroyed = 0;
  std::vector<Memory::RootPtr<Shape>> shapes = {Memory::MakePtr<Circle>(&destroyed)};
  for (const Module& module : modules) {
    Expect(module.collector == &Memory::GetCollector(), "one collector");
    Expect(module.circle == &Memory::Reflection::GetTypeInfo<Circle>(), "one TypeInfo");
    Expect(&module == modules.data() || module.private_type != modules[0].private_type,
           "private types of one name to stay apart");
    shapes.emplace_back(module.make_circle(&destroyed));
  }
  Memory::Collect({.scan_stack = false, .move_all = true});
  for (const Memory::RootPtr<Shape>& shape : shapes) {
    Expect(Memory::Cast<Circle>(shape) != nullptr, "a cast in the host");
    for (const Module& module : modules) Expect(module.is_circle(shape), "a cast in a module");
  }
  const std::vector<Memory::TypeStats> types = Memory::GetCollector().GetTypeStats();
  Expect(types.size() == 1 && types[0].objects == shapes.size(), "one row of statistics");

  for (void* plugin : plugins) dlclose(plugin);
  shapes.clear();
  Memory::Collect({.scan_stack = false});
  std::printf("one collector, %d destroyed\n", destroyed);
}
