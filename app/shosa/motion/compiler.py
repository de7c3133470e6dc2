"""Has numba compile a kernel with only the passes that it needs, and optimise it once, as a whole.

Left to itself, numba optimises each piece twice and makes machine code of it, and then does the
same again within every caller. It also exports each piece, so that none of the unused fields of
its arrays can be dropped from a call. This module uses numba's private names.
"""

import copy
import functools
import platform
import sys
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba.core import config, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler import CompilerBase, CompileResult
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.types.misc import unliteral

from shosa.motion.lowering import KernelLower

# Elsewhere it is untried, and numba's own way is kept.
HAS_NEAR_CONSTANTS = sys.platform == "linux" and platform.machine() == "x86_64"


class _Codegen(JITCPUCodegen):
    """Keeps a kernel's constants beside its code. Otherwise each takes an instruction to find."""

    def _init(self, module: Any) -> None:
        usual = config.USE_LLVMLITE_MEMORY_MANAGER
        config.USE_LLVMLITE_MEMORY_MANAGER = HAS_NEAR_CONSTANTS or usual  # one block for both
        super()._init(module)
        config.USE_LLVMLITE_MEMORY_MANAGER = usual

    def _customize_tm_options(self, options: dict[str, Any]) -> None:
        super()._customize_tm_options(options)
        if HAS_NEAR_CONSTANTS:
            options.update(reloc="pic", codemodel="small")


_codegen = functools.cache(_Codegen)


def with_own_code(context: Any) -> Any:
    """A target context that leaves a program's other uses of numba as they are."""
    return context.subtarget(_internal_codegen=_codegen("shosa"))


class _PieceLibrary(JITCodeLibrary):
    """Holds a piece as LLVM's text. Kernels link in both it and the pieces that it calls."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def with_callees(self) -> dict[Any, None]:
        found = {self: None}
        for each in dict.fromkeys(self._linking_libraries):
            found |= each.with_callees() if isinstance(each, _PieceLibrary) else {each: None}
        return found


class _KernelLibrary(JITCodeLibrary):
    _optimize_functions = _PieceLibrary._optimize_functions

    def finalize(self) -> None:
        _, *self._linking_libraries = _PieceLibrary.with_callees(self)
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "kernel_lowering"
    lowering_class = KernelLower


PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,  # constant indices into tuples
    untyped_passes.DeadBranchPrune,  # for arguments that are None
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    _Lowering,
    typed_passes.NoPythonBackend,
)


@functools.cache
def _remembering(typing_context: Any) -> Any:
    """numba works out the type of each sum and each call afresh, in every round of inference."""
    twin, usual = copy.copy(typing_context), typing_context.resolve_function_type
    known = functools.cache(lambda function, *kinds: usual(function, kinds, {}))

    def resolve(function: Any, kinds: Any, named: Any) -> Any:
        if isinstance(function, types.Dispatcher):  # or it is compiled again for each constant
            kinds = tuple(map(unliteral, kinds))
        can_be_kept = not named and all(isinstance(each, types.Type | int) for each in kinds)
        return known(function, *kinds) if can_be_kept else usual(function, kinds, named)

    twin.resolve_function_type = resolve
    twin.resolve_getattr = functools.cache(typing_context.resolve_getattr)
    return twin


class KernelCompiler(CompilerBase):
    library: type[JITCodeLibrary] = _KernelLibrary

    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("kernel")
        for each in PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Callable[..., Any]) -> CompileResult:
        state = self.state
        state.typingctx = _remembering(state.typingctx)
        state.targetctx = with_own_code(state.targetctx)
        state.library = self.library(state.targetctx.codegen(), function.__qualname__)
        state.library.enable_object_caching()
        return super().compile_extra(function)


class PieceCompiler(KernelCompiler):
    library = _PieceLibrary

    def compile_extra(self, function: Callable[..., Any]) -> CompileResult:
        self.state.flags.no_compile = True
        compiled = super().compile_extra(function)
        key = object().__sizeof__  # numba knows a piece by a built-in function, and never calls it
        self.state.targetctx.insert_user_function(key, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=key)
