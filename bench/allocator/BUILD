load("//tools:defs.bzl", "memory_binary")

memory_binary(
    name = "allocator_bench",
    srcs = ["AllocatorBench.cc"],
    deps = [
        "//src/allocator",
        "//tools/system:benchmark",
    ],
)

sh_binary(
    name = "count_instructions",
    srcs = ["CountInstructions.sh"],
    args = ["$(rootpath :allocator_bench)"],
    data = [":allocator_bench"],
)
