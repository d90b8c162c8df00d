"""Where torch trains, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from segue.errors import InputError


def device_for(gpu: bool, setting: str) -> torch.device:
    """The device, tried with a real operation: torch also lists cards that its build cannot run."""
    device = torch.device("cuda" if gpu else "cpu")
    try:
        torch.ones(1, device=device).add_(1).item()
    except (RuntimeError, AssertionError) as error:
        raise InputError(
            f"{setting} is gpu, but torch {torch.__version__} finds no CUDA device here that it can use "
            f"({str(error).splitlines()[0]}): run on a GPU node with a CUDA build of torch that supports its card, "
            "or set the device to cpu"
        ) from None
    return device


def product_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


@contextmanager
def one_thread() -> Iterator[None]:
    """So that what torch trains does not depend on the number of cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
