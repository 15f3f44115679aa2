"""One folder of the collector. docs/architecture.md gives the order of the layers."""

load("//tools:defs.bzl", "memory_library")

def collector_layer(name, **kwargs):
    """A library of all the package's sources but its tests.

    Args:
      name: The package's name.
      **kwargs: As for memory_library.
    """
    srcs = native.glob(["*.cc"], exclude = ["*Test.cc"])
    hdrs = native.glob(["*.h"], allow_empty = True)
    memory_library(
        name = name,
        srcs = srcs,
        hdrs = hdrs,
        features = ["thread_safety"],
        strip_include_prefix = "/src",
        **kwargs
    )
    native.filegroup(name = "sources", srcs = srcs + hdrs, visibility = ["//src/collector:__pkg__"])

    # For patched copies.
    native.exports_files(srcs, visibility = ["//models:__subpackages__"])
