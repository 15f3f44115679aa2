load("//tools:defs.bzl", "memory_library", "memory_test")

package(default_visibility = ["//visibility:public"])

memory_library(
    name = "program",
    srcs = ["Operations.cc"],
    hdrs = [
        "Operations.h",
        "Program.h",
        "Vocabulary.h",
    ],
    coverage = False,
)

memory_library(
    name = "bytes",
    srcs = ["Bytes.cc"],
    hdrs = ["Bytes.h"],
    coverage = False,
    deps = [":program"],
)

memory_library(
    name = "text",
    srcs = [
        "Parse.cc",
        "Print.cc",
    ],
    hdrs = ["Text.h"],
    coverage = False,
    deps = [
        ":bytes",
        ":program",
        "//tools/system:fmt",
    ],
)

[memory_test(
    name = name,
    srcs = [name + ".cc"],
    deps = [
        ":bytes",
        ":text",
    ],
) for name in [
    "BytesTest",
    "TextTest",
]]
