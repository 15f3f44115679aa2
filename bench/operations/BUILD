load("//tools:defs.bzl", "memory_binary")

memory_binary(
    name = "operations",
    srcs = [
        "Collections.cc",
        "Containers.cc",
        "Main.cc",
        "Operation.h",
        "Pointers.cc",
    ],
    # Valgrind 3.19 cannot read clang's debug information.
    linkopts = ["-Wl,--strip-debug"],
    tags = ["manual"],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//bench:measure",
        "//src/memory",
        "//tools/system:cli11",
    ],
)
