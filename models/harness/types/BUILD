load("//tools:defs.bzl", "memory_library")

memory_library(
    name = "types",
    srcs = [
        "ClassTypes.cc",
        "ContainerTypes.cc",
        "StorageTypes.cc",
        "TestType.cc",
        "Wrappers.h",
    ],
    hdrs = [
        "Adapters.h",
        "Entity.h",
        "TestType.h",
    ],
    coverage = False,
    visibility = ["//models:__subpackages__"],
    deps = [
        "//models/reference",
        "//src/memory",
        "//src/memory:inspector",
    ],
)
