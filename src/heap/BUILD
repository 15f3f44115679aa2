load("//tools:defs.bzl", "memory_library", "memory_test")
load("//tools:variant.bzl", "variant_test")

package(features = ["thread_safety"])

memory_library(
    name = "heap",
    srcs = glob(
        ["*.cc"],
        exclude = ["*Test.cc"],
    ),
    hdrs = glob(["*.h"]),
    strip_include_prefix = "/src",
    visibility = ["//src/collector:__subpackages__"],
    deps = ["//src/memory:headers"],
)

filegroup(
    name = "sources",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*Test.cc"],
    ),
    visibility = ["//src/memory:__pkg__"],
)

memory_test(
    name = "heap_test",
    srcs = glob(
        ["*Test.cc"],
        exclude = ["OldPlacesTest.cc"],
    ),
    both_builds = True,
    deps = [
        ":heap",
        "//src/memory:testing",
        "//tools/system:rapidcheck",
    ],
)

# With no sanitizer: the chain of ten million, and a refusal by the OS.
variant_test(
    name = "heap_test_release",
    binary = "heap_test",
    flavour = "release",
    mode = "opt",
)

memory_test(
    name = "old_places_test",
    srcs = ["OldPlacesTest.cc"],
    deps = ["//src/memory:testing"],
)

# Checked with no sanitizer, where the library's own watch is the only one.
variant_test(
    name = "old_places_test_release",
    binary = "old_places_test",
    flavour = "release",
    mode = "fastbuild",
)
