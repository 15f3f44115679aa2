load("@rules_cc//cc:defs.bzl", "cc_library")

# Libraries from the system's packages, which //tools/setup installs. Nothing under src/ needs them.
package(default_visibility = ["//:__subpackages__"])

cc_library(
    name = "gtest",
    linkopts = [
        "-lgmock",
        "-lgtest",
    ],
)

cc_library(
    name = "gtest_main",
    linkopts = ["-lgtest_main"],
    deps = [":gtest"],
)

cc_library(
    name = "rapidcheck",
    linkopts = ["-lrapidcheck"],
)

cc_library(
    name = "fmt",
    linkopts = ["-lfmt"],
)

cc_library(
    name = "benchmark",
    linkopts = ["-lbenchmark"],
)

cc_library(name = "cli11")

cc_library(name = "json")

# Installed only on request (`tools/install bench`), so tag their dependents "manual" and "peer".
cc_library(
    name = "boehm",
    linkopts = ["-lgc"],
)

cc_library(
    name = "mimalloc",
    linkopts = ["-lmimalloc"],
)
