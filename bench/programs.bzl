"""One program for each heap, and the builds of them that `./testbed bench` runs."""

load("//tools:defs.bzl", "memory_binary")
load("//tools:variant.bzl", "variant_binary")

def heap_program(name, header, deps = [], tags = [], **kwargs):
    """The workloads on one heap.

    Args:
      name: The heap's name.
      header: Its adapter.
      deps: As for cc_binary.
      tags: "peer" keeps a target that needs another collector out of CI and clang-tidy.
      **kwargs: As for cc_binary.
    """
    memory_binary(
        name = name,
        srcs = native.glob(["workloads/*.h"]) + ["Workloads.cc", "heaps/Heap.h", header],
        local_defines = ["NDEBUG", "BENCH_" + name.upper()],
        tags = tags + ["manual"],
        visibility = ["//:__subpackages__"],
        deps = deps + [":main", ":workload"],
        **kwargs
    )

def bench_variants(name):
    """NAME_HEAP_COMPILER, and NAME_operations_BUILD_COMPILER.

    Args:
      name: What the targets' names start with.
    """
    programs = {heap: ("//bench:" + heap, "opt") for heap in ["memory", "boehm", "oilpan", "shared_ptr", "mimalloc"]}
    programs["checked"] = ("//bench:memory", "fastbuild")
    programs["operations_checked"] = ("//bench/operations", "fastbuild")
    programs["operations_unchecked"] = ("//bench/operations", "opt")
    for compiler, flavour in {"clang": "release", "gcc": "gcc"}.items():
        for program, (target, mode) in programs.items():
            variant_binary(
                name = "_".join([name, program, compiler]),
                binary = target,
                flavour = flavour,
                mode = mode,
                tags = ["manual"],
            )
