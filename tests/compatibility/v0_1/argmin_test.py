"""The CUDA header of release 0.1. Never edit this file: see conftest.py."""

import os
import shutil

from conftest import HERE, need, run


def test_a_kernel_compiles_with_the_header_alone():
    need(os.environ["NEARGLOW_NVCC"])
    shutil.copy(os.environ["NEARGLOW_ARGMIN"], "argmin.cuh")
    run(os.environ["NEARGLOW_NVCC"], "-std=c++17", "-arch=sm_75", "-I.", "--ptx", HERE / "kernel.cu")
