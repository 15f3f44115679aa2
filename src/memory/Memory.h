#pragma once

// The front door: include this and nothing else.
// IWYU pragma: begin_exports
#include "allocator/Allocator.h"
#include "memory/Casts.h"
#include "memory/Function.h"
#include "memory/ICollector.h"
#include "memory/Listener.h"
#include "memory/MakePtr.h"
#include "memory/ObjectPtr.h"
#include "memory/Profiling.h"
#include "memory/RootPtr.h"
#include "memory/ScopedHeap.h"
#include "memory/Threads.h"
#include "memory/Vector.h"
#include "memory/WeakPtr.h"
#include "reflection/GetTypeInfo.h"
#include "reflection/Reflect.h"
// IWYU pragma: end_exports
