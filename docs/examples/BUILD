load("//tools:defs.bzl", "memory_binary")

EXAMPLES = [
    "Exhaustion",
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

sh_test(
    name = "examples_test",
    srcs = ["ExamplesTest.sh"],
    args = ["$(rootpath %s)" % example for example in EXAMPLES],
    data = EXAMPLES + glob(["*.cc"]) + ["//docs:collector_manual"],
)
