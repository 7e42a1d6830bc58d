"""A kernel that only runs inlined into others needs no machine code of its own.

Numba would optimize and assemble it all the same, which takes a third of a game's compile time.
"""

from llvmlite import binding
from numba.core import codegen


class InlinedLibrary(codegen.JITCodeLibrary):
    """Hands its functions to its callers as they are, and makes no machine code of them."""

    def _optimize_final_module(self) -> None:
        module = self._final_module
        # Kernels that call each other are linked by address, so they do need their own.
        if any(
            each.name.startswith(codegen.RuntimeLinker.PREFIX) for each in module.global_variables
        ):
            super()._optimize_final_module()
            return
        self._shared_module = module.clone()
        for own, shared in zip(module.functions, self._shared_module.functions, strict=True):
            if not own.is_declaration:
                own.linkage = binding.Linkage.available_externally
                if shared.linkage == binding.Linkage.external:
                    shared.linkage = binding.Linkage.linkonce_odr
