load("//tools:defs.bzl", "memory_binary", "memory_test")

EXAMPLES = [
    "Exhaustion",
    "Knights",
    "ManualAllocation",
    "Pointers",
    "Profiling",
    "Threads",
    "Types",
]

[
    memory_binary(
        name = example,
        srcs = [example + ".cc"],
        deps = ["//src/memory"],
    )
    for example in EXAMPLES
]

memory_test(
    name = "your_types_test",
    srcs = ["YourTypesTest.cc"],
    deps = ["//src/typecheck"],
)

sh_test(
    name = "examples_test",
    srcs = ["ExamplesTest.sh"],
    args = ["$(rootpath %s)" % example for example in EXAMPLES],
    data = EXAMPLES + glob(["*.cc"]) + ["//docs:manual"],
)
