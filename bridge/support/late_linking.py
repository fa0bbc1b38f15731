"""Compiling a callee only as far as its intermediate code, which the entry point then links and optimises.

By itself numba links, optimises and makes machine code of every function together with all that it calls,
though only the entry point's copy ever runs. A first compile then takes half as long again.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class CalleeCompiler(Compiler):  # type: ignore[misc]
    """The `pipeline_class` for a function that only compiled code calls."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Callee(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Callee(JITCodeLibrary):  # type: ignore[misc]
    def finalize(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr  # several callers may each bring a copy
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. The linker drops a function that nothing calls yet, so callers go first."""
        module = self._final_module.clone()
        for library in reversed(self._callees_first({})):
            own = library._final_module if isinstance(library, _Callee) else library._get_module_for_linking()
            module.link_in(own, preserve=True)
        return module

    def _callees_first(self, found: dict[Any, None]) -> dict[Any, None]:
        for library in self._linking_libraries:
            if isinstance(library, _Callee) and library not in found:
                library._callees_first(found)
            found.setdefault(library)
        return found

    # It has no machine code, so there is no address to give and no environment to store there.

    def get_pointer_to_function(self, _name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> "_Callee":
        return self

    def set_env(self, _name: str, _environment: object) -> None:
        pass
