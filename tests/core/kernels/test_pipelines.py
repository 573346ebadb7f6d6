import numba
from numba.core.codegen import JITCodeLibrary

from scmlearn.kernels import helper, pipelines


@helper
def _twice(x):
    return 2 * x


@helper
def _four_times(x):
    return _twice(_twice(x))


def test_helpers_are_written_into_their_kernel_by_our_pipelines():
    kernel = numba.njit(pipeline_class=pipelines.KernelPipeline)(lambda x: _four_times(x) + 1)
    assert kernel(5) == 21
    library = kernel.overloads[kernel.signatures[0]].library
    assert type(library) is not JITCodeLibrary
    assert not [each.name for each in library._final_module.functions if "twice" in each.name]
