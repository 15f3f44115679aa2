# The only dependency is rules_cc, which Bazel 7 declares by itself.
workspace(name = "memory")
