"""wherry.Solver against dense NumPy."""

import pickle
import threading

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

import wherry
from systems import COLUMNS, ENTRIES, ROWS, N, dense, floating_values, numbers, values_for
from wherry import Solver, Status
from wherry._options import python_spelling

DTYPES = [np.float32, np.float64, np.complex64, np.complex128]
SPACES = ["serial", "emulated", "automatic", wherry.backend]


def solver_for(dtype=np.float64, **options):
    return Solver(N, ROWS, COLUMNS, dtype=dtype, **options)


def assert_close(found, wanted, dtype=np.float64):
    assert found.shape == wanted.shape
    assert_allclose(found, wanted, atol=1000 * np.finfo(dtype).eps)


@pytest.mark.parametrize("dtype", DTYPES)
def test_returns_the_kind_of_array_that_it_was_given(library, dtype):
    values, b = values_for((5,), dtype), numbers((5, N, 3), dtype)
    given = library.array(b)
    solver = Solver(N, library.array(ROWS), library.array(COLUMNS), dtype=given.dtype)
    x = solver.factor_solve(library.array(values), given)
    assert (type(x), x.dtype) == (type(given), given.dtype)
    assert x.__dlpack_device__() == given.__dlpack_device__()
    assert_close(library.numpy(x), np.linalg.solve(dense(values), b), dtype)


@pytest.mark.parametrize(
    ("batch", "b_shape", "x_shape"),
    [
        ((), (N,), (N,)),
        ((1,), (N,), (1, N)),
        ((4,), (N,), (4, N)),
        ((), (4, N), (4, N)),
        ((4,), (1, N, 2), (4, N, 2)),
        ((0,), (N,), (0, N)),
        ((4,), (4, N, 0), (4, N, 0)),
    ],
)
def test_a_batch_of_one_is_shared(library, batch, b_shape, x_shape):
    values, b = values_for(batch), numbers(b_shape)
    wanted = np.linalg.solve(dense(values), b if b.ndim == 3 else b[..., None]).reshape(x_shape)
    solver = solver_for()
    assert_close(library.numpy(solver.factor_solve(*map(library.array, (values, b)))), wanted)
    assert solver.factor(library.array(values)).ok
    assert_close(library.numpy(solver.solve(library.array(b))), wanted)


def test_takes_any_strides_and_fills_x_in_place(library):
    if library.name == "jax":
        pytest.skip("JAX has neither strides nor writable arrays")
    values, b = values_for((4,)), numbers((4, N, 2))
    room = library.array(np.full((2, 2 * N, 4), 7.0))
    x = room.swapaxes(0, 2)[:, ::2]
    solver = solver_for()
    assert solver.factor_solve(library.array(values.T.copy()).T, library.array(b), x) is x
    assert_close(library.numpy(x), np.linalg.solve(dense(values), b))
    assert (library.numpy(room)[:, 1::2] == 7).all()

    if library.name != "torch":
        backwards = library.array(values[::-1, ::-1].copy())[::-1, ::-1]
        shared = library.module.broadcast_to(library.array(b[0]), b.shape)
        wanted = np.linalg.solve(dense(values), b[:1])
        assert_close(library.numpy(solver.factor_solve(backwards, shared)), wanted)
    both = library.array(b)
    solver.factor_solve(library.array(values), both, both)
    assert_close(library.numpy(both), np.linalg.solve(dense(values), b))


@pytest.mark.parametrize("space", SPACES)
def test_runs_on_the_space_that_is_named(library, space):
    values, b = values_for((3,)), numbers((3, N, 1))
    x = solver_for().factor_solve(library.array(values), library.array(b), space=space)
    assert_close(library.numpy(x), np.linalg.solve(dense(values), b))


def test_lazy_conjugates_are_resolved(library):
    if library.name != "torch":
        pytest.skip("only PyTorch has them")
    values, b = values_for((2,), complex), numbers((2, N, 1), complex)
    x = solver_for(complex).factor_solve(library.array(values).conj(), library.array(b))
    assert_close(library.numpy(x), np.linalg.solve(dense(values.conj()), b))
    x = solver_for().factor_solve(library.array(values.real), library.array(b).conj().imag)
    assert_close(library.numpy(x), np.linalg.solve(dense(values.real), -b.imag))


def test_waits_for_the_producers_stream(library):
    if not library.is_on_gpu or library.name == "jax":
        pytest.skip("needs a stream")
    module, values = library.module, values_for(())
    given, b = library.array(values), library.array(np.zeros(N))
    solver = solver_for()
    solver.factor_solve(given, b)
    large = library.array(np.ones((6000, 6000)))
    is_torch = library.name == "torch"
    stream = module.cuda.Stream() if is_torch else module.cuda.Stream(non_blocking=True)
    with module.cuda.stream(stream) if is_torch else stream:
        for _ in range(3):
            b += (large @ large)[0, :N]
        x = library.numpy(solver.factor_solve(given, b))
    assert_allclose(x, np.linalg.solve(dense(values), np.full(N, 18000.0)))


@pytest.mark.parametrize("op", ["none", "transpose", "adjoint"])
def test_solves_with_kept_factors(library, op):
    values, b = values_for((3,), complex), numbers((3, N, 2), complex)
    solver = solver_for(complex)
    solver.factor(library.array(values))
    a = dense(values)
    a = {"none": a, "transpose": a.mT, "adjoint": a.mT.conj()}[op]
    assert_close(library.numpy(solver.solve(library.array(b), op=op)), np.linalg.solve(a, b))


def test_gradient_agrees_with_differences(library):
    values, b, x_bar = values_for((2,)), numbers((2, N, 2)), numbers((2, N, 2), seed=5)
    solver = solver_for()
    solver.factor(library.array(values))
    bars = solver.gradient(solver.solve(library.array(b)), library.array(x_bar))
    steps = numbers(values.shape, seed=6), numbers(b.shape, seed=7)

    def loss(t):
        return np.sum(x_bar * np.linalg.solve(dense(values + t * steps[0]), b + t * steps[1]))

    slope = sum(np.sum(library.numpy(bar) * step) for bar, step in zip(bars, steps, strict=True))
    assert slope == pytest.approx((loss(1e-5) - loss(-1e-5)) / 2e-5, rel=1e-7)


@pytest.mark.parametrize("form", ["coo", "csr", "csc"])
@pytest.mark.parametrize("make", [scipy.sparse.coo_array, scipy.sparse.coo_matrix])
def test_takes_the_pattern_of_a_scipy_matrix(make, form):
    matrix = make((values_for((), complex), (ROWS, COLUMNS))).asformat(form)
    b = numbers((N,), complex)
    assert_close(Solver(matrix).factor_solve(matrix.data, b), np.linalg.solve(matrix.toarray(), b))


def test_takes_lists_and_read_only_arrays():
    b = np.array([2.0, 8.0])
    b.flags.writeable = False
    assert_close(Solver(2, [0, 1], range(2)).factor_solve([2, 4], b), np.array([1.0, 2.0]))
    assert Solver(0, [], []).factor_solve([], []).shape == (0,)


def test_a_failed_system_raises_unless_the_report_is_asked_for(library):
    values, b = values_for((5,)), numbers((5, N, 1))
    values[1, ROWS == 3] = 0
    values[2, 0] = np.nan
    values[4] = floating_values()
    given = library.array(values), library.array(b)
    with pytest.raises(wherry.SolveError, match="system 1 is singular: row 3 .* 2 more of 5") as e:
        solver_for().factor_solve(*given)
    assert (e.value.index, e.value.status, e.value.report.ok) == (1, Status.singular, False)
    assert pickle.loads(pickle.dumps(e.value)).status is Status.singular
    with pytest.raises(wherry.SolveError):
        solver_for().factor(given[0])

    x, report = solver_for(estimate_error=True).factor_solve(*given, report=True)
    assert not report
    assert list(report.statuses[:4]) == [0, Status.singular, Status.non_finite, 0]
    assert report.status(-1) in (Status.singular, Status.ill_conditioned)
    assert (len(report), report.count(Status.solved)) == (5, 2)
    assert (report.fault(0), report.fault(1)) == (None, wherry.Fault(is_row=True, index=3))
    assert f"{report.status(1)}" == "singular"
    assert report.backward_error(3) < 1e-15 and 0 < report.forward_error(3) < 1e-12
    assert (report.method(), report.iterations(0)) == ("batched", 0)
    assert np.isnan(library.numpy(x)[1:3]).all()
    assert_close(library.numpy(x)[3], np.linalg.solve(dense(values[3]), b[3]))
    with pytest.raises(IndexError, match="no system 5"):
        report.status(5)


def test_inactive_systems_are_left_out(library):
    values, b = values_for((3,)), numbers((3, N, 1))
    wanted = np.linalg.solve(dense(values), b)
    values[1] = 0
    wanted[1] = np.nan
    active = library.array(np.array([True, False, True]))
    x = solver_for().factor_solve(library.array(values), library.array(b), active=active)
    assert_close(library.numpy(x), wanted)


def laplacian(side):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, "csr")


def test_iterates_with_options_and_progress(library):
    matrix, heard = laplacian(30), []
    solver = Solver(matrix, method="cg", tolerance=1e-9, progress=heard.append, start_from_x=True)
    given = library.array(matrix.data), library.array(np.ones(900))
    x, report = solver.factor_solve(*given, report=True)
    assert_allclose(matrix @ library.numpy(x), 1, atol=1e-6)
    assert (report.method(0), report.preconditioner(0)) == ("cg", "jacobi")
    assert heard[-1].iterations == report.iterations(0) > 20

    with pytest.raises(wherry.SolveError, match="not_converged"):
        Solver(matrix, method="cg", progress=lambda at: False).factor_solve(*given)
    with pytest.raises(ZeroDivisionError):
        Solver(matrix, method="cg", progress=lambda at: 1 / 0).factor_solve(*given)
    again = Solver(matrix, method="cg", progress=lambda at: again.factor(given[0]))
    with pytest.raises(wherry.Error, match="within one of its own calls"):
        again.factor_solve(*given)


VALUES, B = values_for((3,)), numbers((3, N))
FROZEN = np.broadcast_to(B, B.shape)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Solver(3, [0, 3], [0, 0]), ValueError, r"entry 1 is at \(3, 0\)"),
        (lambda: Solver(3, [0, 1], [0]), ValueError, "2 row indices but 1 column"),
        (lambda: Solver(3, [0.5], [0]), TypeError, "rows must hold int64"),
        (lambda: Solver(3, [[0]], [[0]]), ValueError, "rows must have 1 dimension"),
        (lambda: Solver(-1, [], []), ValueError, "cannot have size -1"),
        (lambda: Solver(1 << 70, [], []), ValueError, "cannot have size"),
        (lambda: Solver(1 << 47, [], []), MemoryError, "too little host memory"),
        (lambda: Solver(3), TypeError, "rows must be an array"),
        (lambda: Solver(scipy.sparse.eye_array(2, 3, format="csr")), ValueError, "square"),
        (lambda: Solver(scipy.sparse.eye_array(2, format="lil")), TypeError, "tocsr"),
        (lambda: solver_for(np.int32), TypeError, "dtype must be one of"),
        (lambda: solver_for(method="lu"), ValueError, "method is 'lu', but must be one of: auto"),
        (lambda: solver_for(tol=1), TypeError, "no option tol"),
        (lambda: solver_for(restart="many"), TypeError, "restart cannot be 'many'"),
        (lambda: solver_for(tolerance=2), wherry.Error, "between 0 and 1"),
        (lambda: solver_for(progress=1), TypeError, "progress must be a function"),
        (lambda: solver_for().solve(B), wherry.Error, "Call factor first"),
        (lambda: solver_for().solve(B, op="T"), ValueError, "op is 'T'"),
        (lambda: solver_for().factor(VALUES[:, 1:]), ValueError, f"batch, {ENTRIES}"),
        (lambda: solver_for().factor(VALUES[None]), ValueError, "1 to 2 dimensions"),
        (lambda: solver_for().factor(VALUES + 0j), TypeError, "float64, but holds complex128"),
        (lambda: solver_for().factor([1j] * ENTRIES), TypeError, "holds complex128"),
        (lambda: solver_for().factor(VALUES.astype(">f8")), TypeError, "values is byte-swapped"),
        (lambda: solver_for().factor(np.zeros(ENTRIES, "i1,f8")["f1"]), TypeError, "not aligned"),
        (lambda: Solver(np.eye(3)), TypeError, "SciPy sparse matrix, or n"),
        (lambda: Solver(laplacian(2), np.float32), TypeError, "have to be keywords"),
        (lambda: pickle.dumps(solver_for()), TypeError, "cannot be copied or pickled"),
        (lambda: solver_for().factor(np.ma.array(VALUES)), TypeError, "masked"),
        (lambda: solver_for().factor(laplacian(2)), TypeError, "Pass its `data`"),
        (lambda: solver_for().factor(VALUES, space="gpu"), ValueError, "space is 'gpu'"),
        (lambda: solver_for().factor(VALUES, active=[1, 0]), ValueError, "active"),
        (lambda: solver_for().factor_solve(VALUES, B[:2]), ValueError, "batch"),
        (lambda: solver_for().factor_solve(VALUES, B.T), ValueError, "shape"),
        (lambda: solver_for().factor_solve(VALUES, B, FROZEN), TypeError, "cannot be written"),
        (lambda: solver_for().factor_solve(VALUES, B, B[::-1]), wherry.Error, "overlap"),
    ],
)
def test_mistakes_raise_and_name_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize("form", ["csr", "coo"])
def test_a_matrix_that_scipy_has_reordered_is_refused(form):
    matrix = scipy.sparse.csr_array(([1.0, 2.0, 4.0], [1, 0, 1], [0, 2, 3])).asformat(form)
    solver = Solver(matrix)
    assert_allclose(solver.factor_solve(matrix.data, [3.0, 4.0]), [1, 1])
    matrix.sum_duplicates()
    with pytest.raises(wherry.Error, match="have been reordered"):
        solver.factor_solve(matrix.data, [3.0, 4.0])


def test_a_traced_array_is_sent_to_klujax():
    jax = pytest.importorskip("jax")
    with pytest.raises(TypeError, match="use wherry.klujax"):
        jax.jit(solver_for(np.float32).factor)(VALUES.astype(np.float32))


def test_threads_may_share_a_solver_or_have_their_own(library):
    shared, errors = solver_for(), {}

    def work(seed):
        values, b = values_for((300,), seed=seed), numbers((300, N, 1), seed=seed)
        solver = shared if seed < 2 else solver_for()
        given = library.array(values), library.array(b)
        answers = [library.numpy(solver.factor_solve(*given)) for _ in range(20)]
        errors[seed] = np.abs(answers - np.linalg.solve(dense(values), b)).max()

    threads = [threading.Thread(target=work, args=(seed,)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(errors) == 4 and max(errors.values()) < 1e-12


def test_errors_name_the_options_as_python_spells_them():
    solver = solver_for()
    solver.factor(values_for(()))
    with pytest.raises(wherry.Error, match='takes op="transpose" or op="adjoint"'):
        solver.gradient(np.ones(N), np.ones(N), op="none")


def test_errors_name_methods_and_preconditioners_as_keywords():
    # Which matrices draw this advice depends on the version of Kokkos Kernels.
    with pytest.raises(wherry.Error) as caught, python_spelling():
        raise wherry.Error("Use Preconditioner::gauss_seidel, or Method::automatic.")
    assert str(caught.value) == 'Use preconditioner="gauss_seidel", or method="automatic".'
