#!/usr/bin/env python3
"""Times wherry.klujax beside klujax under jit, on a chain of interferometers. Answers are compared.

It needs klujax and sax. Given the program sparse_perf, it also times the same solve from C++.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import jax
import jax.numpy as jnp
import klujax
import numpy as np
import sax

import wherry.klujax

jax.config.update("jax_platform_name", "")  # klujax has confined JAX to the CPU

STAGES = 10
ARMS = (0.0, 50.0)
Call = Callable[[], Any]


def waveguide(wl: float = 1.55, length: float = 0.0) -> sax.SDict:
    index = 2.34 - (wl - 1.55) * (3.4 - 2.34) / 1.55
    return sax.reciprocal({("in0", "out0"): jnp.exp(2j * jnp.pi * index * length / wl)})


def coupler() -> sax.SDict:
    return sax.reciprocal(
        {(f"in{i}", f"out{j}"): (1 if i == j else 1j) / 2**0.5 for i in (0, 1) for j in (0, 1)}
    )


def chain(backend: ModuleType) -> sax.Model:
    """A function that is traced next runs on that back end."""
    sys.modules["klujax"] = vars(sys.modules["sax.backends.klu"])["klujax"] = backend
    instances: dict[str, Any] = {}
    connections = {}
    for k in range(STAGES):
        instances |= {f"split{k}": "coupler", f"join{k}": "coupler"}
        for i, length in enumerate(ARMS):
            instances[f"arm{k}_{i}"] = {"component": "waveguide", "settings": {"length": length}}
            connections[f"split{k},out{i}"] = f"arm{k}_{i},in0"
            connections[f"arm{k}_{i},out0"] = f"join{k},in{i}"
            if k > 0:
                connections[f"join{k - 1},out{i}"] = f"split{k},in{1 - i}"
    ports = {f"in{i}": f"split0,in{i}" for i in (0, 1)}
    ports |= {f"out{i}": f"join{STAGES - 1},out{i}" for i in (0, 1)}
    netlist = {"instances": instances, "connections": connections, "ports": ports}
    return sax.circuit(netlist, {"waveguide": waveguide, "coupler": coupler})[0]


def systems_of(wavelengths: np.ndarray) -> list[np.ndarray]:
    """The rows, columns, values and b that sax hands to its solver."""
    found: list[np.ndarray] = []

    def record(*given: jax.Array) -> jax.Array:
        found.extend(np.asarray(each) for each in given[:4])
        return jnp.zeros((len(given[2]), *given[3].shape[1:]), complex)

    recorder = ModuleType("recorder")
    vars(recorder).update(vars(wherry.klujax), solve_with_symbol=record)
    with jax.default_device(jax.devices("cpu")[0]):
        chain(recorder)(wl=wavelengths)
    return found


def compiled(function: Callable[..., Any], *given: np.ndarray) -> Call:
    placed = [jnp.asarray(each) for each in given]
    executable = jax.jit(function).lower(*placed).compile()

    def call(_source: object = function) -> object:  # klujax frees its handle with the function
        return executable(*placed)

    return call


def solving(backend: ModuleType, systems: list[np.ndarray], differentiates: bool = False) -> Call:
    rows, columns, values, b = systems
    symbolic = backend.analyze(rows, columns, b.shape[1])

    def solve(values: jax.Array, b: jax.Array) -> jax.Array:
        x: jax.Array = backend.solve_with_symbol(rows, columns, values, b, symbolic)
        return x

    def loss(values: jax.Array, b: jax.Array) -> jax.Array:
        return jnp.mean(jnp.abs(solve(values, b)[:, -1]) ** 2)

    return compiled(jax.value_and_grad(loss) if differentiates else solve, values, b)


def race(name: str, make: Callable[[ModuleType], Call], rounds: int, runs: int) -> dict[str, float]:
    """Prints the median seconds of each contender, which take turns. Wherry runs `runs` times."""
    places = [("klujax", klujax, "cpu"), ("cpu", wherry.klujax, "cpu")]
    if wherry.backend == "cuda":
        places.append(("gpu", wherry.klujax, "gpu"))
    calls = {}
    for contender, backend, platform in places:
        with jax.default_device(jax.devices(platform)[0]):
            calls[contender] = make(backend)
    wanted, *others = (jax.tree.leaves(call()) for call in calls.values())
    for found in others:
        for one, other in zip(map(np.asarray, found), map(np.asarray, wanted), strict=True):
            if not np.abs(one - other).max() <= 1e-9 * np.abs(other).max():
                sys.exit(f"{name}: the answers differ")
    del wanted, others

    times: dict[str, list[float]] = {contender: [] for contender in calls}
    for _ in range(rounds):
        for contender, call in calls.items():
            for _ in range(1 if contender == "klujax" else runs):
                start = time.perf_counter()
                result = jax.block_until_ready(call())
                times[contender].append(time.perf_counter() - start)
                del result
    medians = {contender: statistics.median(each) for contender, each in times.items()}
    cells = (f"{c} {1e3 * s:.4g} ms ({medians['klujax'] / s:.3g} x)" for c, s in medians.items())
    print(f"{name:24}", *cells, sep="  ", flush=True)
    return medians


def seconds_from_cxx(program: str) -> dict[str, float]:
    """For each system, on each platform."""
    with tempfile.NamedTemporaryFile() as file:  # since Kokkos may warn on the standard output
        options = ["--benchmark_filter=sparse/batch/mzi_10/", f"--benchmark_out={file.name}"]
        bound = {"OMP_PROC_BIND": "spread", "OMP_PLACES": "threads"}
        subprocess.run([program, *options], check=True, env=os.environ | bound)
        counters = json.load(file)["benchmarks"][0]
    names = {"cpu": "host", "gpu": "cuda"}
    return {platform: 1e-6 * counters[name] for platform, name in names.items() if name in counters}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sparse_perf", nargs="?")
    parser.add_argument("--wavelengths", type=int, default=100_000)
    arguments = parser.parse_args()
    # First, since JAX will take most of the GPU's memory.
    from_cxx = seconds_from_cxx(arguments.sparse_perf) if arguments.sparse_perf else {}
    wavelengths = np.linspace(1.5, 1.6, arguments.wavelengths, endpoint=False)
    systems = systems_of(wavelengths)
    print("n", systems[3].shape[1], "and values", systems[2].shape, "on", jax.devices())

    solve = race("solve", lambda backend: solving(backend, systems), 3, 3)
    race("value and gradient", lambda backend: solving(backend, systems, True), 3, 3)
    one = [*systems[:2], systems[2][:1], systems[3]]
    race("one system", lambda backend: solving(backend, one), 2000, 1)

    def sweeping(backend: ModuleType) -> Call:
        circuit = chain(backend)
        return compiled(lambda wl: circuit(wl=wl), wavelengths)

    whole = race("sax circuit", sweeping, 3, 3)
    print("the solver's share:", *(f"{c} {solve[c] / whole[c]:.0%}" for c in whole), sep="  ")
    for platform in sorted(from_cxx.keys() & solve.keys()):
        ratio = solve[platform] / (from_cxx[platform] * len(wavelengths))
        print(f"the solve on the {platform} takes {ratio:.3g} times as long as from C++")


if __name__ == "__main__":
    main()
