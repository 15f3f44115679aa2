load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")
load("//tools:variant.bzl", "variant_test")

collector_layer(
    name = "stacks",
    visibility = ["//src/collector/state:__pkg__"],
    deps = ["//src/heap"],
)

memory_test(
    name = "stack_test",
    srcs = [
        "FibersTest.cc",
        "StackTest.cc",
    ],
    both_builds = True,
    copts = ["-O2"],
    env = {"ASAN_OPTIONS": "detect_stack_use_after_return=1"},
    deps = ["//src/memory:testing"],
)

sh_test(
    name = "stack_test_no_fake_stack",
    srcs = ["stack_test"],
    env = {"ASAN_OPTIONS": "detect_stack_use_after_return=0"},
)

variant_test(
    name = "stack_test_release",
    binary = "stack_test",
    flavour = "release",
    mode = "opt",
)

# Manual, since SafeStack needs clang and no other sanitizer.
memory_test(
    name = "safe_stack_test",
    srcs = ["SafeStackTest.cc"],
    copts = ["-fsanitize=safe-stack"],
    features = ["-sanitizers"],
    linkopts = ["-fsanitize=safe-stack"],
    tags = ["manual"],
    deps = ["//src/memory:testing"],
)

variant_test(
    name = "safe_stack_test_release",
    binary = "safe_stack_test",
    flavour = "release",
    mode = "opt",
)
