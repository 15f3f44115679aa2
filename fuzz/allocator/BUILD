load("//tools:fuzz.bzl", "cc_fuzz_test")

cc_fuzz_test(
    name = "allocator_fuzz",
    srcs = ["AllocatorFuzz.cc"],
    corpus = glob(["corpus/*"]),
    visibility = ["//:__subpackages__"],
    deps = ["//models/allocator:harness"],
)
