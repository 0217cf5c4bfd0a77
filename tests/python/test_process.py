"""Starting, ending and interrupting, each in an interpreter of its own."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

import wherry


def run(program, **environment):
    unbound = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program)],
        capture_output=True,
        text=True,
        timeout=120,
        env=unbound | environment,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


def test_starts_at_first_use_and_ends_in_silence(tmp_path):
    report = tmp_path / "report.json"
    assert run("import wherry", WHERRY_REPORT=str(report)) == []
    assert not report.exists()
    program = """
        import wherry
        solver = wherry.Solver(1, [0], [0])
        solver.factor([2.0])
        print(solver.solve([6.0])[0])
    """
    assert run(program, WHERRY_REPORT=str(report)) == ["3.0"]
    assert json.loads(report.read_text())


def test_data_that_is_in_place_is_not_copied(library):
    device = "cuda" if library.is_on_gpu else "cpu"
    array = {
        "jax": f"lambda a: jax.device_put(a, jax.devices('{device}')[0])",
        "torch": f"lambda a: torch.tensor(a, device='{device}')",
    }.get(library.name, f"{library.name}.array")
    program = f"""
        import numpy, wherry, {library.name}
        solver = wherry.Solver(2, [0, 1], [0, 1], dtype="float32")
        given = ({array})(numpy.ones((3, 2), "float32"))
        print(float(solver.factor_solve(given, given).sum()))
        try:
            solver.factor_solve(given, given, space="emulated")
        except wherry.Error:
            print("refused")
    """
    assert run(program, WHERRY_MISMATCH="error") == ["6.0", "refused"]


def long_solve(method):
    """Defines `solve(batch)`, which writes x from its first system to its last."""
    return f"""
        import os, signal, threading, time
        import numpy as np, scipy.sparse as sp, wherry

        line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(50, 50))
        matrix = sp.kronsum(line, line, "csr")
        solver = wherry.Solver(matrix, method="{method}")
        x = np.zeros((200_000, 2500))

        def solve(batch):
            return solver.factor_solve(matrix.data, np.ones(2500), x[:batch])

        def wait_until_under_way():
            while not x[1].any():
                time.sleep(0.01)
    """


@pytest.mark.parametrize("method", ["batched", "klu", "cg"])
def test_ctrl_c_stops_a_solve_that_has_let_go_of_the_gil(method):
    program = """
        def press():
            wait_until_under_way()
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=press).start()
        try:
            solve(len(x))
        except KeyboardInterrupt:
            print(x[-1].any(), np.allclose(matrix @ solve(1)[0], 1))
    """
    assert run(long_solve(method) + program) == ["False", "True"]


@pytest.mark.parametrize("method", ["batched", "cg"])
def test_exits_while_another_thread_solves(method):
    program = """
        def solve_for_ever():
            while True:
                try:
                    solve(len(x))
                except wherry.Error:
                    pass

        threading.Thread(target=solve_for_ever, daemon=True).start()
        wait_until_under_way()
    """
    assert run(long_solve(method) + program) == []


def test_exits_while_xla_solves():
    pytest.importorskip("jax")
    program = """
        import numpy as np
        from wherry import klujax
        places = np.arange(100)
        for _ in range(3):
            x = klujax.solve(places, places, np.ones((50_000, 100)), np.ones(100))
    """
    assert run(program) == []


@pytest.mark.skipif(wherry.backend == "serial", reason="needs OpenMP")
def test_xlas_threads_get_all_of_openmps():
    pytest.importorskip("jax")
    program = """
        import os, threading, time, numpy as np
        from wherry import klujax
        places = np.arange(100)

        def solve(batch):
            klujax.solve(places, places, np.ones((batch, 100)), np.ones(100)).block_until_ready()

        def times():  # by Linux's clock for each thread
            threads = map(int, os.listdir("/proc/self/task"))
            return {each: time.clock_gettime_ns(~each << 3 | 6) for each in threads}

        def count_workers():
            solve(20_000)
            time.sleep(0.5)
            before = times()
            solve(20_000)
            print(sum(now > before.get(each, 0) for each, now in times().items()))

        solve(1)  # Kokkos starts on this thread
        (other := threading.Thread(target=count_workers)).start()
        other.join()
    """
    for threads, wanted in ((48, range(48, 96)), (1, range(48))):
        (workers,) = run(program, OMP_NUM_THREADS=str(threads), JAX_PLATFORMS="cpu")
        assert int(workers) in wanted


@pytest.mark.skipif(wherry.backend == "cuda", reason="CUDA does not survive a fork")
def test_a_forked_child_solves_too():
    program = """
        import os, sys, numpy as np, wherry
        solver = wherry.Solver(1, [0], [0])
        solve = lambda: solver.factor_solve(np.full((9000, 1), 2.0), [6.0]).sum()
        solve()
        if os.fork() == 0:
            sys.exit(0 if solve() == 27000 else 1)
        print(os.wait()[1])
    """
    assert run(program) == ["0"]


@pytest.mark.skipif(wherry.backend != "cuda", reason="needs the cuda back end")
def test_a_missing_gpu_is_an_exception():
    program = """
        import wherry
        try:
            wherry.Solver(1, [0], [0])
        except wherry.Error as error:
            print("none can be used" in str(error))
    """
    assert run(program, CUDA_VISIBLE_DEVICES="") == ["True"]


def test_gradients_under_shard_map_add_up_over_the_devices():
    program = """
        import jax, numpy as np
        from jax.sharding import AxisType, PartitionSpec as P
        from wherry import klujax
        mesh = jax.make_mesh((2,), ("w",), axis_types=(AxisType.Auto,))
        two, one = np.array([[1.0], [2.0]]), np.ones((1, 1))
        for function in (klujax.solve, klujax.dot):
            for specs, given in (((P("w"), P()), (two, one)), ((P(), P("w")), (one, two))):
                each = lambda values, b: function([0], [0], values, b)
                whole = jax.shard_map(each, mesh=mesh, in_specs=specs, out_specs=P("w"))
                for found in jax.grad(lambda *both: whole(*both).sum(), (0, 1))(*given):
                    print(*np.ravel(found))
    """
    flags = "--xla_force_host_platform_device_count=2"
    found = list(map(float, run(program, JAX_PLATFORMS="cpu", XLA_FLAGS=flags)))
    assert found == [-1, -0.25, 1.5, -3, 1, 1, 1, 1, 3, 3, 1, 1]
