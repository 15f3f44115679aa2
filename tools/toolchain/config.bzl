"""The compiler and flags of each build.

They live in a toolchain so that every translation unit gets them alike, and so that a project that
depends on the library gets none of them.
"""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")

_LLVM = "/usr/lib/llvm-19/bin/"

_COMPILERS = {
    "clang": struct(path = _LLVM + "clang++", flags = ["-fdebug-compilation-dir=."]),
    "gcc": struct(path = "/usr/bin/g++", flags = ["-fno-canonical-system-headers"]),
}

_ASAN = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

# UBSan's checks on every pointer would multiply the edges that libFuzzer tracks. The asan flavour
# keeps them, and replays the same inputs.
_FUZZ_SANITIZERS = _ASAN + ["-fno-sanitize=alignment,function,null,object-size,pointer-overflow,vptr"]

# The collector compares addresses, which teach libFuzzer nothing and cost a third of its time.
_FUZZ_COVERAGE = ["-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth"]

def _flavour(flags, compiler = "clang", sanitizers = [], coverage = []):
    if sanitizers:
        flags = flags + ["-fno-omit-frame-pointer"]
    return struct(flags = flags, compiler = compiler, sanitizers = sanitizers, coverage = coverage)

FLAVOURS = {
    "asan": _flavour(["-O1"], sanitizers = _ASAN),
    "coverage": _flavour(
        # Headers keep their own paths, and the counts of a process that aborts are kept.
        ["-O1", "-iquote", "src", "-fcoverage-compilation-dir=.", "-mllvm", "-runtime-counter-relocation"],
        sanitizers = ["-fprofile-instr-generate", "-fcoverage-mapping"],
    ),
    "fuzz": _flavour(["-O2"], sanitizers = _FUZZ_SANITIZERS, coverage = _FUZZ_COVERAGE),
    "gcc": _flavour(["-O2"], compiler = "gcc"),
    "release": _flavour(["-O2", "-DNDEBUG"]),
    "tsan": _flavour(["-O1"], sanitizers = ["-fsanitize=thread"]),
}

_MODES = {
    "dbg": ["-DMEMORY_CHECKED=1", "-O0", "-g2"],
    "fastbuild": ["-DMEMORY_CHECKED=1"],
    "opt": ["-DMEMORY_CHECKED=0"],
}

_COMPILE = [ACTION_NAMES.cpp_compile, ACTION_NAMES.preprocess_assemble]
_LINK = [ACTION_NAMES.cpp_link_executable, ACTION_NAMES.cpp_link_dynamic_library]

def _flags(name, actions, flags, enabled = True):
    flag_sets = [flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])] if flags else []
    return feature(name = name, enabled = enabled, flag_sets = flag_sets)

def _toolchain_config_impl(ctx):
    flavour = FLAVOURS[ctx.attr.flavour]
    compiler = _COMPILERS[flavour.compiler]
    mode = _MODES[ctx.var["COMPILATION_MODE"]]
    tools = {"gcc": compiler.path, "cpp": compiler.path, "ld": _LLVM + "ld.lld"}
    tools |= {tool: _LLVM + "llvm-" + tool for tool in ["ar", "nm", "objcopy", "objdump", "strip"]}
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = ctx.attr.flavour,
        compiler = flavour.compiler,
        target_cpu = "k8",
        target_libc = "glibc",
        target_system_name = "local",
        cxx_builtin_include_directories = ["/usr/include", "/usr/lib", "/usr/local/include"],
        tool_paths = [tool_path(name = name, path = path) for name, path in tools.items()],
        features = [
            _flags(
                "default_compile_flags",
                _COMPILE,
                ["-std=c++20", "-g1", "-Wall", "-Wextra"] + compiler.flags + flavour.flags + mode,
            ),
            _flags("default_link_flags", _LINK, ["-B" + _LLVM, "-fuse-ld=lld", "-pthread"]),
            _flags("sanitizers", _COMPILE + _LINK, flavour.sanitizers),
            _flags("fuzz_coverage", _COMPILE, flavour.coverage),
            _flags("warnings_as_errors", _COMPILE, ["-Werror"]),
            _flags("thread_safety", _COMPILE, ["-Wthread-safety"] if flavour.compiler == "clang" else [], enabled = False),
            feature(name = "supports_start_end_lib", enabled = True),

            # Off, so that each file is compiled once. A shared library needs it on.
            feature(name = "supports_pic"),
        ],
    )

toolchain_config = rule(
    implementation = _toolchain_config_impl,
    attrs = {"flavour": attr.string(values = FLAVOURS.keys())},
    provides = [CcToolchainConfigInfo],
)
