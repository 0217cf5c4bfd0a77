"""Each test of arrays runs with every library that is installed, on every device that it has."""

import importlib

import numpy as np
import pytest

import wherry


class Library:
    def __init__(self, name, device):
        self.name, self.is_on_gpu = name, device == "gpu"
        if self.is_on_gpu and wherry.backend != "cuda":
            pytest.skip("needs the cuda back end")
        self.module = pytest.importorskip(name)
        if name == "jax":
            importlib.import_module("wherry.klujax")  # for doubles

    def array(self, values):
        if self.name == "jax":
            device = self.module.devices("gpu" if self.is_on_gpu else "cpu")[0]
            return self.module.device_put(values, device)
        if self.name == "torch":
            return self.module.tensor(values, device="cuda" if self.is_on_gpu else "cpu")
        return self.module.array(values)

    def numpy(self, array):
        if self.name == "cupy":
            return array.get()
        return np.asarray(array.cpu() if self.name == "torch" else array)


@pytest.fixture(params=["numpy-cpu", "jax-cpu", "torch-cpu", "cupy-gpu", "jax-gpu", "torch-gpu"])
def library(request):
    return Library(*request.param.split("-"))
