load("//tools:defs.bzl", "memory_library", "memory_test")

# Must never depend on //src: the model shares no code with the collector.
memory_library(
    name = "reference",
    srcs = [
        "Model.cc",
        "TypeRules.cc",
    ],
    hdrs = [
        "Model.h",
        "TypeRules.h",
    ],
    coverage = False,
    visibility = ["//visibility:public"],
    deps = ["//models/program"],
)

memory_test(
    name = "ModelTest",
    srcs = ["ModelTest.cc"],
    deps = [":reference"],
)
