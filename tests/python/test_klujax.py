"""wherry.klujax against dense JAX."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose

import wherry
from systems import COLUMNS, ENTRIES, ROWS, N, floating_values, numbers, values_for
from wherry import _core, klujax

SYMBOLIC = klujax.analyze(ROWS, COLUMNS, N)


@pytest.fixture(autouse=True, params=["cpu", "gpu"])
def platform(request):
    if request.param == "gpu" and wherry.backend != "cuda":
        pytest.skip("needs the cuda back end")
    with jax.default_device(jax.devices(request.param)[0]):
        yield


def dense(values):
    return jnp.zeros((*values.shape[:-1], N, N), values.dtype).at[..., ROWS, COLUMNS].add(values)


def with_numeric(solve):
    return lambda values, b: solve(klujax.factor(ROWS, COLUMNS, values, SYMBOLIC), b, SYMBOLIC)


def dense_solve(values, b):
    return jnp.linalg.inv(dense(values)) @ b


def dense_tsolve(values, b):
    return jnp.linalg.inv(dense(values).mT) @ b


PAIRS = {
    "solve": (lambda values, b: klujax.solve(ROWS, COLUMNS, values, b), dense_solve),
    "dot": (lambda values, x: klujax.dot(ROWS, COLUMNS, values, x), lambda v, x: dense(v) @ x),
    "tsolve": (lambda v, b: klujax.tsolve_with_symbol(ROWS, COLUMNS, v, b, SYMBOLIC), dense_tsolve),
    "numeric": (with_numeric(klujax.solve_with_numeric), dense_solve),
    "tnumeric": (with_numeric(klujax.tsolve_with_numeric), dense_tsolve),
}
each_function = pytest.mark.parametrize("name", PAIRS)
solve = PAIRS["solve"][0]


def assert_close(found, wanted):
    for one, other in zip(jax.tree.leaves(found), jax.tree.leaves(wanted), strict=True):
        assert (one.shape, one.dtype) == (other.shape, other.dtype)
        assert_allclose(one, other, atol=1e-11)


def assert_agree(name, transform, *arguments):
    assert_close(*(jax.jit(transform(function))(*arguments) for function in PAIRS[name]))


@each_function
@pytest.mark.parametrize(
    ("batch", "b_shape", "meaning", "x_shape"),
    [
        ((), (N,), (N, 1), (N,)),
        ((), (N, 2), (N, 2), (N, 2)),
        ((), (3, N, 2), (3, N, 2), (3, N, 2)),
        ((3,), (N,), (N, 1), (3, N)),
        ((3,), (3, N), (3, N, 1), (3, N)),
        ((3,), (1, N, 2), (N, 2), (3, N, 2)),
        ((0,), (0, N, 2), (0, N, 2), (0, N, 2)),
    ],
)
def test_has_klujaxs_shapes(name, batch, b_shape, meaning, x_shape):
    ours, theirs = PAIRS[name]
    values, b = values_for(batch), numbers(b_shape, np.complex64)
    assert_close(ours(values, b), theirs(values, b.reshape(meaning)).reshape(x_shape))


@each_function
@pytest.mark.parametrize(("batch", "b_batch"), [(2, 2), (1, 2), (2, 1)])
def test_derivatives_of_each_order(name, batch, b_batch):
    given = numbers((batch, ENTRIES)) + 9 * (ROWS == COLUMNS), numbers((b_batch, N, 2), seed=3)

    def derivatives(function):
        def loss(values, b):
            return jnp.sum(jnp.abs(function(values * (1 + 0.3j), b) + 1j) ** 3)

        both = (0, 1)
        return lambda *given: (
            jax.value_and_grad(loss, both)(*given),
            jax.jacfwd(function, both)(*given),
            jax.hessian(loss, both)(*given),
            jax.jacrev(jax.grad(loss), both)(*given),
        )

    for found, wanted in zip(
        *(jax.tree.leaves(jax.jit(derivatives(f))(*given)) for f in PAIRS[name]), strict=True
    ):
        assert_allclose(found, wanted, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("name", ["solve", "dot", "tnumeric"])
@pytest.mark.parametrize("axes", [(0, 0), (1, None), (None, 3)])
@pytest.mark.parametrize(("batch", "b_batch"), [(2, 2), (1, 2), (2, 1)])
def test_vmap_makes_one_call(name, axes, batch, b_batch):
    values, b = values_for((3, batch), complex), numbers((3, b_batch, N, 2), complex)
    given = [
        each[0] if axis is None else np.moveaxis(each, 0, axis)
        for each, axis in zip((values, b), axes, strict=True)
    ]
    assert_agree(name, lambda function: jax.vmap(function, axes), *given)
    text = jax.jit(jax.vmap(PAIRS[name][0], axes)).lower(*given).as_text()
    assert text.count("custom_call") == text.count("custom_call @wherry") == 1
    assert "while" not in text


def test_vmap_over_patterns():
    values, b = values_for(()), numbers((N,))
    mapped = jax.vmap(klujax.solve, (0, 0, None, None))
    x = mapped(np.stack([ROWS, COLUMNS]), np.stack([COLUMNS, ROWS]), values, b)
    assert_close(x, jnp.stack([dense_solve(values, b), dense_tsolve(values, b)]))

    batch = values_for((3,))
    numerics = jax.vmap(lambda values: klujax.factor(ROWS, COLUMNS, values, SYMBOLIC))(batch)
    x = jax.vmap(lambda numeric: klujax.solve_with_numeric(numeric, b, SYMBOLIC))(numerics)
    assert_close(x, dense_solve(batch, b))


def test_works_in_scan_and_under_checkpoint():
    def stepping(function):
        def final(values, b):
            step = jax.checkpoint(lambda x, _: (function(values, x) + 1, None))
            return jax.lax.scan(step, b, length=3)[0].sum()

        return jax.grad(final, (0, 1))

    assert_agree("numeric", stepping, values_for(()), numbers((N, 1)))


@pytest.mark.parametrize("name", ["solve", "numeric"])
def test_a_failed_system_gives_nan(name):
    values, b = values_for((5,)), numbers((5, N, 2))
    wanted = dense_solve(values, b).at[1:4].set(np.nan)
    values[1] = 0
    values[2, 0] = np.inf
    values[3] = floating_values()
    assert_close(PAIRS[name][0](values, b), wanted)


@pytest.mark.parametrize("name", ["solve", "numeric"])
def test_nan_in_one_right_hand_side_stays_there(name):
    values, b = values_for((3,)), numbers((4, 3, N, 2))
    b[1, 2, 0, 1] = np.nan
    assert_agree(name, lambda function: jax.vmap(function, (None, 0)), values, b)


def test_a_refactor_inside_a_transformation_needs_no_new_name():
    def refactored(values, b):
        with klujax.factor(ROWS, COLUMNS, values, SYMBOLIC) as numeric:
            klujax.refactor(ROWS, COLUMNS, 2 * values, numeric, SYMBOLIC)
            return klujax.solve_with_numeric(numeric, b, SYMBOLIC)

    values, b = values_for((3,)), numbers((3, N, 1))
    assert_close(jax.vmap(refactored)(values, b), dense_solve(2 * values, b))


def test_a_handle_from_jit_works_in_mapped_loops():
    values, b = values_for(()), numbers((2, N))
    numeric = jax.jit(klujax.factor)(ROWS, COLUMNS, values, SYMBOLIC)

    def repeated(count, b):
        step = lambda _, x: klujax.solve_with_numeric(numeric, x, SYMBOLIC)  # noqa: E731
        return jax.lax.fori_loop(0, count, step, b)

    wanted = jnp.stack([b[0], dense_solve(values, b[1])])
    assert_close(jax.vmap(repeated)(jnp.arange(2), b), wanted)
    with pytest.raises(wherry.Error, match="would miss a refactor"):
        klujax.refactor(ROWS, COLUMNS, 2 * values, numeric, SYMBOLIC)


def test_an_x_that_the_solver_doubts_is_nan_too():
    rows, columns = np.divmod(np.arange(14 * 14), 14)
    hilbert, b = 1 / (rows + columns + 1), np.ones(14)
    x, report = wherry.Solver(14, rows, columns).factor_solve(hilbert, b, report=True)
    assert report.status(0) is wherry.Status.ill_conditioned and np.isfinite(x).all()
    assert np.isnan(klujax.solve(rows, columns, hilbert, b)).all()
    sides, symbolic = np.stack([b, np.nan * b], 1), klujax.analyze(rows, columns, 14)
    numeric = klujax.factor(rows, columns, hilbert, symbolic)
    for given in (b, sides):
        assert np.isnan(klujax.solve(rows, columns, hilbert, given)).all()
        assert np.isnan(klujax.solve_with_numeric(numeric, given, symbolic)).all()


def test_patterns_are_analysed_once_and_the_cache_is_bounded():
    function = jax.jit(klujax.solve)

    def analyses_for(shift):
        rows = (np.arange(100) + shift) % 100
        before = _core.cache_counts()[1]
        x = function(rows, np.arange(100), np.ones(100), np.arange(100.0))
        assert_allclose(x, rows)
        return _core.cache_counts()[1] - before

    for shift in range(100):
        analyses_for(shift)
    assert _core.cache_counts()[0] == 64
    assert [analyses_for(shift) for shift in (99, 50, 0, 0)] == [0, 0, 1, 0]


def test_factors_are_kept_for_later_solves():
    matrices = [values_for((2,), seed=seed) for seed in np.random.SeedSequence().spawn(2)]
    numerics = [klujax.factor(ROWS, COLUMNS, values, SYMBOLIC) for values in matrices]
    before = _core.cache_counts()[2]
    for seed in range(3):
        b = numbers((2, N, 1), seed=seed)
        for values, numeric in zip(matrices, numerics, strict=True):
            assert_close(klujax.solve_with_numeric(numeric, b, SYMBOLIC), dense_solve(values, b))
            assert_close(klujax.tsolve_with_numeric(numeric, b, SYMBOLIC), dense_tsolve(values, b))
    assert _core.cache_counts()[2] - before == 2


def test_refactor_changes_a_handle_for_compiled_functions_too():
    first, second, third = (values_for((), seed=seed) for seed in range(3))
    b = numbers((N,))
    numeric = klujax.factor(ROWS, COLUMNS, first, SYMBOLIC)
    step = jax.jit(lambda b: klujax.solve_with_numeric(numeric, b, SYMBOLIC))
    assert_close(step(b), dense_solve(first, b))
    assert klujax.refactor(ROWS, COLUMNS, second, numeric, SYMBOLIC) is numeric
    assert_close(step(b), dense_solve(second, b))
    assert_close(jax.grad(lambda b: step(b).sum())(b), dense_tsolve(second, np.ones(N)))

    x, same = jax.jit(klujax.refactor_and_solve)(ROWS, COLUMNS, third, b, numeric, SYMBOLIC)
    assert same is numeric
    assert_close((x, step(b)), (dense_solve(third, b),) * 2)


def test_pmap_takes_a_handle_and_never_a_stale_one():
    first, second = (values_for((), seed=seed) for seed in range(2))
    b = numbers((N,))

    def mapped(numeric):
        return jax.pmap(lambda b: klujax.solve_with_numeric(numeric, b, SYMBOLIC))(b[None])[0]

    numeric = klujax.factor(ROWS, COLUMNS, first, SYMBOLIC)
    klujax.refactor(ROWS, COLUMNS, second, numeric, SYMBOLIC)
    assert_close(mapped(numeric), dense_solve(second, b))
    with pytest.raises(wherry.Error, match="would miss a refactor"):
        klujax.refactor(ROWS, COLUMNS, first, numeric, SYMBOLIC)

    numeric = klujax.factor(ROWS, COLUMNS, first, SYMBOLIC)
    jax.jit(klujax.refactor)(ROWS, COLUMNS, second, numeric, SYMBOLIC)
    with pytest.raises(wherry.Error, match="would miss a refactor"):
        mapped(numeric)


def test_handles_made_under_jit_and_closed_ones():
    values, b = values_for(()), numbers((N,))

    @jax.jit
    def whole(rows, columns, values):
        symbolic = klujax.analyze(rows, columns, N)
        numeric = klujax.factor(rows, columns, 2 * values, symbolic)
        numeric = klujax.refactor(rows, columns, values, numeric, symbolic)
        x = klujax.solve_with_numeric(numeric, b, symbolic)
        klujax.free_numeric(numeric, dependency=x)
        klujax.free_symbolic(symbolic)
        return x

    assert_close(whole(ROWS, COLUMNS, values), dense_solve(values, b))
    with klujax.factor(ROWS, COLUMNS, values, SYMBOLIC) as numeric:
        assert numeric.size == 1
    with pytest.raises(wherry.Error, match="handle has been closed"):
        klujax.solve_with_numeric(numeric, b, SYMBOLIC)


def test_coalesce_sorts_and_adds():
    values = values_for((2,))
    for coalesce in (
        klujax.coalesce,
        lambda i, j, v: jax.jit(lambda v: klujax.coalesce(i, j, v))(v),
    ):
        rows, columns, sums = coalesce(ROWS, COLUMNS, values)
        assert (np.diff(rows * N + columns) > 0).all()
        assert_close(jnp.zeros((2, N, N)).at[:, rows, columns].set(sums), dense(values))


VALUES, B = values_for((3,)), numbers((3, N))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: solve(VALUES[:, 1:], B), ValueError, rf"\(n_lhs, {ENTRIES}\)"),
        (lambda: solve(VALUES, B[:2]), ValueError, "batches differ"),
        (lambda: solve(VALUES, B[None, None]), ValueError, "1 to 3 dimensions"),
        (lambda: klujax.solve(ROWS, COLUMNS[1:], VALUES, B), ValueError, "Ai and Aj"),
        (lambda: klujax.solve(ROWS * 1.0, COLUMNS, VALUES, B), TypeError, "Ai must hold integers"),
        (lambda: klujax.analyze(ROWS, COLUMNS, N - 1), ValueError, "is 6, outside a matrix"),
        (lambda: PAIRS["tsolve"][0](VALUES, B[:, 1:]), ValueError, "the matrix has size 7"),
        (lambda: solve(VALUES, B[:, 1:]), Exception, "outside the 6 x 6 matrix"),
        (lambda: klujax.dot(ROWS - 1, COLUMNS, VALUES, B), Exception, r"is at \(-1, "),
        (lambda: klujax.dot(ROWS + np.int64(1 << 32), COLUMNS, VALUES, B), Exception, "outside"),
        (lambda: klujax.solve_with_numeric(3, B, SYMBOLIC), TypeError, "must come from"),
    ],
)
def test_mistakes_raise_and_name_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        jax.block_until_ready(call())
    assert_close(solve(VALUES[0], B[0]), dense_solve(VALUES[0], B[0]))
