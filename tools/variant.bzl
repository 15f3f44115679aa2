"""Rules that give an executable as another build makes it. .bazelrc says what a build is."""

_FLAVOUR = "//command_line_option:platform_suffix"
_MODE = "//command_line_option:compilation_mode"
_TOOLCHAIN = Label("//tools/toolchain")

# A project that depends on this one has not read its .bazelrc, and has flags for another compiler.
_AS_DEPENDENCY = {
    "//command_line_option:copt": [],
    "//command_line_option:cxxopt": [],
    "//command_line_option:extra_toolchains": [str(_TOOLCHAIN)],
    "//command_line_option:linkopt": [],
    "//command_line_option:strip": "never",
} if _TOOLCHAIN.workspace_name else {}

def _switch_build_impl(settings, attr):
    return _AS_DEPENDENCY | {
        _FLAVOUR: attr.flavour or settings[_FLAVOUR],
        _MODE: attr.mode or str(settings[_MODE]),
    }

switch_build = transition(
    implementation = _switch_build_impl,
    inputs = [_FLAVOUR, _MODE],
    outputs = [_FLAVOUR, _MODE] + _AS_DEPENDENCY.keys(),
)

def _variant_impl(ctx):
    binary = ctx.attr.binary[0]
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(
        output = executable,
        target_file = binary[DefaultInfo].files_to_run.executable,
        is_executable = True,
    )

    # Without the binary itself: two variants of it would claim the same path among the runfiles.
    files = binary[DefaultInfo].default_runfiles.files.to_list()
    files = [file for file in files if file != binary[DefaultInfo].files_to_run.executable]
    providers = [DefaultInfo(executable = executable, runfiles = ctx.runfiles(files))]
    if RunEnvironmentInfo in binary:
        providers.append(binary[RunEnvironmentInfo])
    return providers

_ATTRS = {
    "binary": attr.label(cfg = switch_build, mandatory = True),
    "data": attr.label_list(cfg = switch_build, allow_files = True, doc = "What `args` names."),
    "flavour": attr.string(doc = "Empty keeps the current one."),
    "mode": attr.string(doc = "A compilation mode. Empty keeps the current one."),
}

variant_binary = rule(implementation = _variant_impl, attrs = _ATTRS, executable = True)

variant_test = rule(implementation = _variant_impl, attrs = _ATTRS, test = True)
