"""Optimise each line of a kernel once, which saves a fifth of the time that compiling takes.

numba would optimise each helper, turn it into machine code that nothing calls, optimise the kernel
without its helpers, and then optimise them all together. Only that last step is needed.
"""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# These names are private. If they move, numba's own library serves, and a test fails.
_PRIVATE = (
    "_ensure_finalized",
    "_get_module_for_linking",
    "_optimize_final_module",
    "_optimize_functions",
)
# These passes serve comprehensions and whole-array expressions, which a kernel writes as loops.
_IDLE = {"InlineClosureLikes", "NopythonRewrites"}


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """They are optimised with their helpers."""


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """LLVM makes no code for a function that is said to be available elsewhere."""
        shared = {Linkage.external, Linkage.linkonce_odr}
        _relink(self._final_module, shared, Linkage.available_externally)

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        module = self._final_module.clone()
        _relink(module, {Linkage.available_externally}, Linkage.linkonce_odr)
        return module


class KernelPipeline(Compiler):  # type: ignore[misc]
    library_type: type[JITCodeLibrary] = _KernelLibrary

    def define_pipelines(self) -> Any:
        if all(hasattr(JITCodeLibrary, name) for name in _PRIVATE):
            state = self.state
            state.library = self.library_type(state.targetctx.codegen(), state.func_id.func_name)
            state.library.enable_object_caching()
        managers = super().define_pipelines()
        for manager in managers:
            manager.passes = [each for each in manager.passes if each[0].__name__ not in _IDLE]
            manager.finalize()
        return managers


class HelperPipeline(KernelPipeline):
    library_type = _HelperLibrary


def _relink(module: Any, old: set[Linkage], new: Linkage) -> None:
    for function in module.functions:
        if not function.is_declaration and function.linkage in old:
            function.linkage = new
