#pragma once

#include "memory/Memory.h"

struct Shape {
  virtual ~Shape() = default;
  MEMORY_REFLECT(Shape);
  MEMORY_MOVABLE(Shape);
};

struct Circle : Shape {
  explicit Circle(int* counter) : destroyed(counter) {}
  ~Circle() override { ++*destroyed; }
  int* destroyed;
  MEMORY_REFLECT_DERIVED(Circle, (Shape), destroyed);
};

// What one shared library makes of the collector and the types.
struct Module {
  Memory::ICollector* collector;
  const Memory::Reflection::TypeInfo* circle;
  const Memory::Reflection::TypeInfo* private_type;
  Memory::ObjectPtr<Shape> (*make_circle)(int* destroyed);
  bool (*is_circle)(Memory::ObjectPtr<Shape> shape);
};

extern "C" [[gnu::visibility("default")]] void GetModule(Module* module);
