load("//tools:defs.bzl", "memory_library", "memory_test")

package(default_visibility = ["//:__subpackages__"])

# Not optimised or sanitized, like the commands that use it: a newcomer waits for this.
memory_library(
    name = "copy",
    srcs = [
        "Copy.cc",
        "Git.cc",
        "Patch.cc",
        "Tree.cc",
    ],
    hdrs = [
        "Copy.h",
        "Git.h",
        "Patch.h",
        "Tree.h",
    ],
    copts = ["-O0"],
    features = ["-sanitizers"],
    deps = [
        "//models/runner:files",
        "//tools/cli:process",
        "//tools/system:fmt",
    ],
)

memory_test(
    name = "patch_test",
    size = "small",
    srcs = ["PatchTest.cc"],
    copts = ["-O0"],
    deps = [
        ":copy",
        "//models/runner:files",
        "//tools/cli:process",
    ],
)
