"""libFuzzer targets, under the names that rules_fuzzing gives them."""

load(":defs.bzl", "memory_binary", "memory_library", "memory_test")
load(":variant.bzl", "variant_binary")

def cc_fuzz_test(name, srcs, corpus, deps = [], tags = [], size = None, timeout = None, **kwargs):
    """Makes a fuzzer, and tests that replay its corpus.

    NAME and NAME_unchecked replay the corpus, without libFuzzer. NAME_bin is the fuzzer: always of
    the fuzz flavour, checked or not as the build that asks for it. NAME_run starts it on the corpus.
    NAME_corpus is the corpus's files.

    Args:
      name: The name of the test, and the prefix of the other targets.
      srcs: Sources that define LLVMFuzzerTestOneInput.
      corpus: The seed inputs; at least one.
      deps: As for cc_library.
      tags: Tags for the tests.
      size: The size of the tests.
      timeout: The timeout of the tests.
      **kwargs: As for cc_library. Visibility applies to every target.
    """
    common = {key: kwargs[key] for key in ["testonly", "visibility"] if key in kwargs}
    inputs = "$(rootpaths :%s_corpus)" % name
    native.filegroup(name = name + "_corpus", srcs = corpus, **common)
    memory_library(name = name + "_lib", srcs = srcs, deps = deps, alwayslink = True, **kwargs)
    memory_test(
        name = name,
        args = [inputs],
        both_builds = True,
        data = [name + "_corpus"],
        main = Label("//tools/fuzzing:replay_main"),
        size = size,
        tags = tags,
        timeout = timeout,
        visibility = kwargs.get("visibility"),
        deps = [name + "_lib"],
    )

    # Manual, so that //... does not compile everything again for the fuzz flavour.
    common["tags"] = ["manual"]
    memory_binary(name = name + "_raw", linkopts = ["-fsanitize=fuzzer"], deps = [name + "_lib"], **common)
    variant_binary(name = name + "_bin", binary = name + "_raw", flavour = "fuzz", **common)
    native.sh_binary(
        name = name + "_run",
        srcs = [Label("//tools/fuzzing:RunFuzzer.sh")],
        args = ["$(rootpath :%s_bin)" % name, inputs, "--"],
        data = [name + "_bin", name + "_corpus"],
        **common
    )
