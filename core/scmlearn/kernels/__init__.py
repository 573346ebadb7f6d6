"""Compiled loops. Import these inside the function that needs them: numba is slow to load."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from scmlearn.kernels.caching import keep_safely
from scmlearn.kernels.pipelines import HelperPipeline, KernelPipeline

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile at the first call, with exact arithmetic, and keep the result on disk."""
    return _compile(function)


def compiled_in_place(function: Function) -> Function:
    """As `compiled`, for a kernel that makes no array, so that it need count no references."""
    return _compile(function, _nrt=False)


def _compile(function: Function, **options: bool) -> Function:
    jit = partial(numba.njit, nogil=True, pipeline_class=KernelPipeline, **_OPTIONS, **options)
    try:
        kernel = jit(cache=True)(function)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, jit()(function))
    keep_safely(kernel, Path(function.__code__.co_filename).parent)
    return cast(Function, kernel)


def helper(function: Function) -> Function:
    """A part of a kernel. It counts no references, so it must neither make nor return an array."""
    options = {"_nrt": False, "forceinline": True, "pipeline_class": HelperPipeline, **_OPTIONS}
    return cast(Function, register_jitable(**options)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel that may return views of its arguments. It is slow to compile if long."""
    return cast(Function, numba.njit(inline="always")(function))
