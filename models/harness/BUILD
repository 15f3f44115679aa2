load("//tools:defs.bzl", "memory_library", "memory_test")

memory_library(
    name = "costs",
    hdrs = ["Costs.h"],
    visibility = ["//tools/validate:__pkg__"],
)

memory_library(
    name = "outcome",
    srcs = ["States.cc"],
    hdrs = [
        "Outcome.h",
        "States.h",
    ],
    coverage = False,
    visibility = ["//visibility:public"],
    deps = [
        "//models/program",
        "//models/reference",
        "//tools/system:fmt",
    ],
)

memory_library(
    name = "harness",
    srcs = [
        "BulkHandlers.cc",
        "Census.cc",
        "CollectorHandlers.cc",
        "Executor.cc",
        "GraphHandlers.cc",
        "GraphScenes.cc",
        "GraphWalk.cc",
        "Harness.cc",
        "HeapChecks.cc",
        "Lifetimes.cc",
        "MemoryScenes.cc",
        "Objects.cc",
        "PointerHandlers.cc",
        "Registers.cc",
        "RuleScene.cc",
        "SafePoints.cc",
        "SafePoints.h",
        "Scene.cc",
        "Scene.h",
        "Scripts.cc",
        "StackHandlers.cc",
        "StackScenes.cc",
        "ThreadErrands.cc",
        "ThreadHandlers.cc",
        "ThreadPlaces.cc",
        "Threads.cc",
        "World.cc",
    ],
    hdrs = [
        "Executor.h",
        "GraphWalk.h",
        "Handlers.h",
        "Harness.h",
        "HeapChecks.h",
        "Lifetimes.h",
        "Objects.h",
        "Registers.h",
        "Threads.h",
        "World.h",
    ],
    coverage = False,
    visibility = ["//visibility:public"],
    deps = [
        ":costs",
        ":outcome",
        "//models/harness/types",
        "//models/program",
        "//models/reference",
        "//models/scheduler:crew",
        "//src/memory",
        "//src/memory:inspector",
        "//tools/system:fmt",
    ],
)

[memory_test(
    name = name,
    size = "small",
    srcs = [name + ".cc"],
    both_builds = True,
    deps = [
        ":harness",
        "//models/program:bytes",
        "//models/program:text",
    ],
) for name in [
    "HarnessTest",
    "OraclesTest",
]]
