"""Compiling functions with numba, and running them on the job's threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import binding, ir
from numba.extending import intrinsic
from platformdirs import user_cache_path
from threadpoolctl import ThreadpoolController

from segue.hashing import code_hash, digest
from segue.progress import progress
from segue.writable import is_writable

CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("segue"))
# Nodes that share a cache folder must not write machine code for different processors to the same files.
PROCESSOR = digest([binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()])
WORKER = "batch"
# Of 32 bits each, as ids and vectors are.
NUMBERS_PER_CACHE_LINE = 16


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` to run without the GIL, and cache the machine code if there is a place for it."""
    # numba's own cache would keep the old version of a callee from another file.
    version = code_hash([Path(function.__code__.co_filename)])
    folder = CACHE / PROCESSOR / version
    numba.config.CACHE_DIR = str(folder)
    return cast(Function, numba.njit(cache=is_writable(folder), nogil=True, error_model="numpy")(function))


@numba.njit(fastmath={"reassoc"})  # type: ignore[untyped-decorator]
def dot(left: Any, right: Any) -> Any:
    """For compiled code: a float32 dot product, summed in the order that suits the processor."""
    total = numba.float32(0)
    for axis in range(len(left)):
        total += left[axis] * right[axis]
    return total


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, index: Any) -> Any:
    """In compiled code, `prefetch(array, index)` starts to load that element. Any index is safe."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        builder.call(function, [builder.bitcast(address, byte), flag(0), flag(3), flag(1)])

    return numba.void(array, numba.int64), generate


def thread_count() -> int:
    """The threads that Snakemake gave this job, or all cores outside a job."""
    return int(numba.config.NUMBA_NUM_THREADS)


def in_batches[Result](work: Callable[[int, int], Result], count: int, largest: int, what: str | None) -> list[Result]:
    """Call `work(start, stop)` over `range(count)` on all threads, each with BLAS on one. Results keep their order."""
    # Work that is on one of the job's threads already starts no more.
    if threading.current_thread().name.startswith(WORKER):
        return [work(start, min(start + largest, count)) for start in range(0, max(count, 1), largest)]
    size = max(1, min(largest, -(-count // (4 * thread_count()))))
    starts = range(0, count, size)
    with _thread_pools().limit(limits=1, user_api="blas"):
        if count <= size:
            return [work(0, count)]
        with ThreadPoolExecutor(thread_count(), WORKER) as pool:
            results = pool.map(lambda start: work(start, min(start + size, count)), starts)
            return list(progress(results, what, len(starts)))


def side_by_side[Task, Result](work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """For a few long tasks that each keep to one thread."""
    with ThreadPoolExecutor(thread_count(), WORKER) as pool:
        return list(pool.map(work, tasks))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
