"""Designs a flat-top interleaver with sax, and plots its spectrum: filter.py [spectrum.svg]

The circuit is a lattice of Mach-Zehnder stages, whose couplers are tuned by their gradients.
"""

import sys
from typing import Any

import wherry.klujax

wherry.klujax.install()  # before sax is imported

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import matplotlib.figure  # noqa: E402
import numpy as np  # noqa: E402
import sax  # noqa: E402
import scipy.optimize  # noqa: E402

INDEX = 2.34
DELAY = 31 * 1.55 / INDEX  # in µm, for a pass band at 1.55 µm
DELAYS = [DELAY, 2 * DELAY, 2 * DELAY + 1.55 / INDEX / 2]


def waveguide(wl: float = 1.55, length: float = 0.0) -> sax.SDict:
    return sax.reciprocal({("in0", "out0"): jnp.exp(2j * jnp.pi * INDEX * length / wl)})


def coupler(angle: float = np.pi / 4) -> sax.SDict:
    bar, cross = jnp.cos(angle), 1j * jnp.sin(angle)
    return sax.reciprocal(
        {(f"in{i}", f"out{j}"): bar if i == j else cross for i in (0, 1) for j in (0, 1)}
    )


def lattice() -> sax.Model:
    instances: dict[str, Any] = {"c0": "coupler"}
    connections = {}
    for k, delay in enumerate(DELAYS):
        instances[f"c{k + 1}"] = "coupler"
        instances[f"arm{k}"] = {"component": "waveguide", "settings": {"length": delay}}
        connections[f"c{k},out0"] = f"arm{k},in0"
        connections[f"arm{k},out0"] = f"c{k + 1},in0"
        connections[f"c{k},out1"] = f"c{k + 1},in1"
    ports = {"in0": "c0,in0", "out0": f"c{len(DELAYS)},out1"}
    netlist = {"instances": instances, "connections": connections, "ports": ports}
    return sax.circuit(netlist, {"waveguide": waveguide, "coupler": coupler})[0]


def main() -> None:
    circuit = lattice()
    wavelengths = np.linspace(1.5, 1.6, 2001)
    phase = np.cos(2 * np.pi * INDEX * DELAY / wavelengths)
    passes, stops = phase > 0.7, phase < -0.7

    @jax.jit
    def power(angles: jax.Array) -> jax.Array:
        settings = {f"c{k}": {"angle": angle} for k, angle in enumerate(angles)}
        return jnp.abs(circuit(wl=wavelengths, **settings)["in0", "out0"]) ** 2

    def loss(angles: jax.Array) -> jax.Array:
        through = power(angles)
        return jnp.log(jnp.mean((1 - through[passes]) ** 2) + jnp.mean(through[stops] ** 2))

    start = np.array([np.pi / 4, np.pi / 4, 0.0, 0.0])  # one plain interferometer
    best = scipy.optimize.minimize(jax.jit(jax.value_and_grad(loss)), start, jac=True).x

    figure = matplotlib.figure.Figure(figsize=(7, 3), layout="constrained")
    axes = figure.subplots()
    for name, angles in (("at the start", start), ("optimised", best)):
        decibels = 10 * np.log10(power(angles))
        print(f"worst crosstalk {name}: {decibels[stops].max():.1f} dB")
        axes.plot(wavelengths, decibels, label=name)
    axes.set(xlabel="wavelength in µm", ylabel="transmission in dB", ylim=(-50, 1))
    axes.legend(loc="lower right")
    path = sys.argv[1] if len(sys.argv) > 1 else "spectrum.svg"
    figure.savefig(path)
    print("wrote", path)


if __name__ == "__main__":
    main()
