load("//tools:defs.bzl", "memory_library")

memory_library(
    name = "types",
    srcs = [
        "Adapters.h",
        "ClassTypes.cc",
        "ContainerTypes.cc",
        "StorageTypes.cc",
        "TestType.cc",
        "Wrappers.h",
    ],
    hdrs = [
        "Entity.h",
        "TestType.h",
    ],
    coverage = False,
    visibility = ["//models/harness:__pkg__"],
    deps = [
        "//models/reference",
        "//src/memory",
        "//src/memory:inspector",
    ],
)
