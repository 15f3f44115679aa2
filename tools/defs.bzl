"""The C++ rules of this project. Compiler flags come from //tools/toolchain."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":variant.bzl", "variant_binary", "variant_test")

_EXPORTS = ["-Wl,--export-dynamic-symbol=" + name for name in ["_ZN*6Memory*", "memory_*_thread_state"]]

_TEST_ATTRIBUTES = ["args", "data", "shard_count", "size", "tags", "timeout", "visibility"]

def memory_library(name, coverage = True, features = [], **kwargs):
    """A cc_library.

    Args:
      name: The target's name.
      coverage: False leaves out libFuzzer's instrumentation, for code that should not guide it.
      features: As for cc_library.
      **kwargs: As for cc_library.
    """

    # In another project's build. Its shared libraries have one collector only if they can see it.
    if Label(":defs.bzl").workspace_name:
        kwargs["copts"] = kwargs.get("copts", []) + ["-fvisibility=default"]
        kwargs["linkopts"] = kwargs.get("linkopts", []) + _EXPORTS
    cc_library(name = name, features = features + ([] if coverage else ["-fuzz_coverage"]), **kwargs)

def memory_binary(name, **kwargs):
    """A cc_binary."""
    cc_binary(name = name, **kwargs)

def memory_test(name, deps = [], both_builds = False, main = Label("//tools/system:gtest_main"), **kwargs):
    """A cc_test that uses GoogleTest.

    Args:
      name: The target's name.
      deps: As for cc_test.
      both_builds: Also makes NAME_unchecked, the same test in the current flavour's unchecked build.
      main: The library that holds `main`.
      **kwargs: As for cc_test.
    """
    listed = type(deps) == "list" and main in [native.package_relative_label(dep) for dep in deps]
    cc_test(name = name, deps = deps + ([] if listed else [main]), **kwargs)
    if both_builds:
        variant_test(
            name = name + "_unchecked",
            binary = name,
            mode = "opt",
            **{key: kwargs[key] for key in _TEST_ATTRIBUTES if key in kwargs}
        )

def build_variant(name, binary, checked, fuzz = False, **kwargs):
    """An executable under ASan and UBSan, whatever --config says.

    Args:
      name: The name of the target and of the file that it makes.
      binary: The executable to build.
      checked: Whether to use the checked build.
      fuzz: Whether to use the fuzz flavour.
      **kwargs: Common attributes, such as visibility.
    """
    variant_binary(
        name = name,
        binary = binary,
        flavour = "fuzz" if fuzz else "asan",
        mode = "fastbuild" if checked else "opt",
        **kwargs
    )
