load("//tools/dist:dist.bzl", "archive")

exports_files(
    [
        ".bazelversion",
        ".clang-tidy",
        "testbed",
    ],
    visibility = ["//tools:__subpackages__"],
)

exports_files(
    ["README.md"],
    visibility = ["//docs:__pkg__"],
)

# bazel-bin/dist.tar.gz. Manual, so that //... does not compile everything again for other flavours.
archive(
    name = "dist",
    testonly = True,
    folders = {
        "//tools/dist:cmake": "lib/cmake/Memory",
        "//tools/dist:package/memory.symbols": "lib",
        "//tools/gdb:MemoryPrinters.py": "share/memory",
        "//tools/library:memory": "lib",
        "//tools/library:memory-checked": "lib",
    },
    library = "//src/typecheck",
    tags = ["manual"],
    testbed = "//tools/dist:testbed",
)
