"""Runs clang-tidy on a target's sources with the flags that compile them. tools/lint uses it."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")

_ANALYZER = "--checks=clang-analyzer-core.*,clang-analyzer-cplusplus.*,clang-analyzer-deadcode.*"

# A clean run still prints how many warnings it hid in the system's headers. A failing one names
# files by their place in the sandbox.
_RUN = """log=$1; shift
clang-tidy-19 "$@" >"$log" 2>&1 || { report=$(<"$log"); echo "${report//"$PWD/"}"; exit 1; }"""

def _compile_flags(ctx, context):
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    without = [name[1:] for name in ctx.rule.attr.features if name == "-sanitizers"]
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, unsupported_features = without)
    copts = [ctx.expand_make_variables("copts", copt, {}) for copt in ctx.rule.attr.copts]
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_compile,
        variables = cc_common.create_compile_variables(
            cc_toolchain = toolchain,
            feature_configuration = features,
            user_compile_flags = copts,
            include_directories = context.includes,
            quote_include_directories = context.quote_includes,
            system_include_directories = context.system_includes,
            preprocessor_defines = depset(
                ctx.rule.attr.local_defines + ['BAZEL_CURRENT_REPOSITORY=""'],
                transitive = [context.defines],
            ),
        ),
    )

def _tidy_impl(target, ctx):
    if not ctx.rule.kind.startswith("cc_"):
        return []
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        each[CcInfo].compilation_context
        for each in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    flags = _compile_flags(ctx, context)
    is_library_code = ctx.label.package.startswith("src/") and not ctx.rule.attr.testonly
    logs = []
    for source in ctx.rule.files.srcs:
        if source.extension != "cc" or not source.is_source or source.path.endswith(".refused.cc"):
            continue
        log = ctx.actions.declare_file("_tidy/%s/%s.log" % (ctx.label.name, source.short_path))
        ctx.actions.run_shell(
            outputs = [log],
            inputs = depset(ctx.rule.files.srcs + [ctx.file._config], transitive = [context.headers]),
            command = _RUN,
            arguments = [log.path, "--quiet", "--config-file=" + ctx.file._config.path] +
                        ([_ANALYZER] if is_library_code else []) + [source.path, "--"] + flags,
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
            use_default_shell_env = True,
        )
        logs.append(log)
    return [OutputGroupInfo(tidy = logs)]

tidy = aspect(
    implementation = _tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_toolchain": attr.label(default = "//tools/toolchain:compiler"),
    },
    fragments = ["cpp"],
)
