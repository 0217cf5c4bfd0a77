"""Real sax circuits on Wherry, against closed forms and sax's own dense back end."""

import importlib.machinery
import runpy
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from test_process import run
from wherry import _core, klujax

klujax.install()
sax = pytest.importorskip("sax")

EXAMPLES = Path(__file__).parents[2] / "examples/python"
WAVELENGTHS = np.linspace(1.5, 1.6, 41)


def waveguide(wl=1.55, length=10.0):
    index = 2.34 - (wl - 1.55) * (3.4 - 2.34) / 1.55
    return sax.reciprocal({("in0", "out0"): jnp.exp(2j * jnp.pi * index * length / wl)})


def coupler(coupling=0.5):
    bar, cross = jnp.sqrt(1 - coupling), 1j * jnp.sqrt(coupling)
    return sax.reciprocal(
        {(f"in{i}", f"out{j}"): bar if i == j else cross for i in (0, 1) for j in (0, 1)}
    )


def mirror(reflection=0.3):
    r, t = jnp.sqrt(reflection), 1j * jnp.sqrt(1 - reflection)
    return sax.reciprocal({("in0", "in0"): r, ("out0", "out0"): r, ("in0", "out0"): t})


def circuit(instances, connections, ports, **options):
    models = {"waveguide": waveguide, "coupler": coupler, "mirror": mirror}
    netlist = {"instances": instances, "connections": connections, "ports": ports}
    return sax.circuit(netlist, models, **options)[0]


def ring(**options):
    connections = {"c,out1": "loop,in0", "loop,out0": "c,in1"}
    ports = {"in0": "c,in0", "out0": "c,out0"}
    return circuit({"c": "coupler", "loop": "waveguide"}, connections, ports, **options)


def cavity(**options):
    instances = {"left": "mirror", "gap": "waveguide", "right": "mirror"}
    connections = {"left,out0": "gap,in0", "gap,out0": "right,in0"}
    return circuit(instances, connections, {"in0": "left,in0", "out0": "right,out0"}, **options)


def test_an_interferometer_has_its_known_value_and_runs_on_wherry():
    instances = {"a": "coupler", "top": "waveguide", "bottom": "waveguide", "b": "coupler"}
    connections = {
        "a,out0": "top,in0",
        "a,out1": "bottom,in0",
        "top,out0": "b,in0",
        "bottom,out0": "b,in1",
    }
    before = _core.cache_counts()[1]
    mzi = circuit(instances, connections, {"in0": "a,in0", "out0": "b,out0"})
    bar = mzi(top={"length": 15.0}, bottom={"length": 25.0})["in0", "out0"]
    assert complex(bar) == pytest.approx(-0.280728406854 + 0.103970385117j, abs=1e-11)
    assert _core.cache_counts()[1] > before


def test_a_ring_has_its_closed_form_under_jit():
    found = jax.jit(ring())(wl=WAVELENGTHS, c={"coupling": 0.2})["in0", "out0"]
    trip, bar = waveguide(WAVELENGTHS)["in0", "out0"], np.sqrt(0.8)
    assert_allclose(found, (bar - trip) / (1 - bar * trip), atol=1e-12)


@pytest.mark.parametrize("make", [ring, cavity])
def test_derivatives_agree_with_the_dense_back_end(make):
    def derivatives(model):
        def loss(length):
            s = model(wl=WAVELENGTHS, length=length)["in0", "out0"]
            return jnp.sum(jnp.abs(s + 0.5) ** 2)

        return jax.jit(lambda at: (*jax.value_and_grad(loss)(at), jax.hessian(loss)(at)))(9.7)

    assert_allclose(derivatives(make()), derivatives(make(backend="fg")), rtol=1e-9)


def test_a_circuit_can_be_built_inside_a_trace():
    def transmission(length):
        return cavity()(wl=WAVELENGTHS, length=length)["in0", "out0"]

    lengths = jnp.array([3.0, 4.0])
    assert_allclose(jax.jit(jax.vmap(transmission))(lengths)[1], transmission(4.0), atol=1e-12)


@pytest.mark.skipif(
    importlib.machinery.PathFinder.find_spec("klujax") is None, reason="needs klujax itself"
)
def test_install_works_after_sax_has_imported_klujax():
    program = """
        import warnings, sax, wherry.klujax
        warnings.simplefilter("ignore")
        wherry.klujax.install()
        model = sax.circuit({
            "instances": {"a": "straight", "b": "straight"},
            "connections": {"a,out0": "b,in0"},
            "ports": {"in0": "a,in0", "out0": "b,out0"},
        }, {"straight": lambda: sax.reciprocal({("in0", "out0"): 0.5})})[0]
        print(abs(model()["in0", "out0"]), wherry._core.cache_counts()[1])
    """
    assert run(program) == ["0.25", "1"]


def test_the_example_improves_its_filter_and_plots_it(tmp_path, monkeypatch, capsys):
    plot = tmp_path / "spectrum.svg"
    monkeypatch.setattr(sys, "argv", ["filter.py", str(plot)])
    runpy.run_path(f"{EXAMPLES}/filter.py", run_name="__main__")
    before, after = (float(line.split()[-2]) for line in capsys.readouterr().out.splitlines()[:2])
    assert before > -10 and after < -20
    assert "<svg" in plot.read_text()


def test_the_example_of_a_batch_solves_it(capsys):
    runpy.run_path(f"{EXAMPLES}/batch.py", run_name="__main__")
    assert "999 solved, 1 singular" in capsys.readouterr().out
