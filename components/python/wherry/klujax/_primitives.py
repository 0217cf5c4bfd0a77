"""Three JAX primitives, each an XLA FFI call, whose derivatives are made of the same three.

Each takes a pattern's rows and columns, and two arrays whose first dimension is the batch or 1:

    solve     values (batch, entries), b (batch, n, rhs)  ->  A⁻¹ b
    multiply  values (batch, entries), x (batch, n, rhs)  ->  sign A x
    sample    u and v (batch, n, rhs)                     ->  sign u vᵀ at each entry
"""

from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from wherry import _core

# An array, a tracer, or a symbolic zero or undefined value, as JAX passes them to rules.
Operand: TypeAlias = Any
Operands: TypeAlias = tuple[Operand, ...]
Parameter: TypeAlias = Any

if not hasattr(_core, "xla_handler"):
    raise ImportError("this Wherry was built without jaxlib, whose headers wherry.klujax needs.")

solve_p = Primitive("wherry_solve")
multiply_p = Primitive("wherry_multiply")
sample_p = Primitive("wherry_sample")

jax.ffi.register_ffi_target("wherry", _core.xla_handler(False), platform="cpu")
if _core.backend == "cuda":
    jax.ffi.register_ffi_target("wherry", _core.xla_handler(True), platform="CUDA")


def _varying_alike(operands: Operands) -> Operands:
    """Under shard_map, so that the gradient of an operand which the devices share is their sum."""
    if not jax.sharding.get_abstract_mesh().manual_axes:
        return operands
    zero = sum(jnp.zeros_like(each, jnp.int32, shape=()) for each in operands)
    return tuple(each + jnp.asarray(zero, each.dtype) for each in operands)


def solve(*operands: Operand, transposed: bool, keeps_factors: bool) -> jax.Array:
    """With `keeps_factors`, a later call with the same values need not factor them again."""
    operands = _varying_alike(operands)
    x: jax.Array = solve_p.bind(*operands, transposed=transposed, keeps_factors=keeps_factors)
    return x


def multiply(*operands: Operand, sign: float = 1.0) -> jax.Array:
    product: jax.Array = multiply_p.bind(*_varying_alike(operands), sign=sign)
    return product


def _abstract_result(primitive: Primitive, *operands: Operand, **_: Parameter) -> Operand:
    rows, _columns, left, right = operands
    batch = right.shape[0] if left.shape[0] == 1 else left.shape[0]
    shape = rows.shape if primitive is sample_p else right.shape[1:]
    whole = right.sharding.update(spec=jax.sharding.PartitionSpec())
    return right.update(shape=(batch, *shape), weak_type=False, sharding=whole)


def _call_xla(
    primitive: Primitive,
    *operands: Operand,
    transposed: bool = False,
    keeps_factors: bool = False,
    sign: float = 1.0,
) -> Operand:
    _core.start()  # on this thread and not on one of XLA's, since old Kokkos favours the first
    result = _abstract_result(primitive, *map(jax.typeof, operands))
    operation = {solve_p: int(keeps_factors), multiply_p: 2, sample_p: 3}[primitive]
    return jax.ffi.ffi_call("wherry", jax.ShapeDtypeStruct(result.shape, result.dtype))(
        *operands, operation=np.int32(operation), transposed=transposed, sign=np.float64(sign)
    )


def _refuse_gpu(*_arguments: Operand, **_parameters: Parameter) -> Operand:
    raise _core.Error(
        "JAX is running on a GPU, but this Wherry was built for the host. Install it with "
        "WHERRY_BACKEND=cuda, or set JAX_PLATFORMS=cpu."
    )


def _solve_jvp(primals: Operands, tangents: Operands, **how: Parameter) -> Operands:
    rows, columns, values, _b = primals
    _, _, values_dot, b_dot = tangents
    x = solve(*primals, **how)
    change = b_dot
    if not isinstance(values_dot, ad.Zero):
        places = (columns, rows) if how["transposed"] else (rows, columns)
        change = multiply(*places, values_dot, x, sign=-1.0)
        if not isinstance(b_dot, ad.Zero):
            change = change + b_dot
    return x, solve(rows, columns, values, change, **how)


def _summed_like(undefined: Operand, cotangent: jax.Array) -> jax.Array:
    """An operand that the batch shares gets the sum."""
    is_shared = undefined.aval.shape[0] != cotangent.shape[0]
    return cotangent.sum(0, keepdims=True) if is_shared else cotangent


def _transpose(
    primitive: Primitive, seed: Operand, *operands: Operand, **how: Parameter
) -> Operands:
    rows, columns, left, right = operands
    if isinstance(seed, ad.Zero):
        return (None,) * 4
    if ad.is_undefined_primal(left):
        if primitive is multiply_p:
            found = sample_p.bind(rows, columns, seed, right, **how)
        else:
            found = multiply(rows, columns, seed, right, **how)
        return None, None, _summed_like(left, found), None
    if primitive is solve_p:
        found = solve(rows, columns, left, seed, **(how | {"transposed": not how["transposed"]}))
    elif primitive is multiply_p:
        found = multiply(columns, rows, left, seed, **how)
    else:
        found = multiply(columns, rows, seed, left, **how)
    return None, None, None, _summed_like(right, found)


def _map_patterns(
    primitive: Primitive, operands: Operands, axes: Operands, size: int, **how: Parameter
) -> jax.Array:
    """Patterns that differ are taken one after another."""

    def in_turn() -> Operand:
        return jax.lax.map(lambda each: primitive.bind(*each, **how), stacked)

    def at_once() -> Operand:
        bind = partial(primitive.bind, rows[0], columns[0], **how)
        return jax.vmap(bind)(*stacked[2:])

    stacked = tuple(
        jnp.broadcast_to(each, (size, *each.shape)) if axis is None else jnp.moveaxis(each, axis, 0)
        for each, axis in zip(operands, axes, strict=True)
    )
    rows, columns = stacked[:2]
    if size == 0:
        return jnp.asarray(in_turn())
    are_same = jnp.all((rows == rows[0]) & (columns == columns[0]))
    return jnp.asarray(jax.lax.cond(are_same, at_once, in_turn))


def _map(primitive: Primitive, operands: Operands, axes: Operands, **how: Parameter) -> Operands:
    """The mapped axis joins the batch, or the right-hand sides of a batch that it leaves alone."""
    rows, columns, left, right = operands
    size = next(a.shape[axis] for a, axis in zip(operands, axes, strict=True) if axis is not None)
    if axes[0] is not None or axes[1] is not None:
        return _map_patterns(primitive, operands, axes, size, **how), 0
    if primitive is not sample_p and axes[2] is None and left.shape[0] != 1:
        batch, n, rhs, _ = (right := jnp.moveaxis(right, axes[3], -1)).shape
        found = primitive.bind(rows, columns, left, right.reshape(batch, n, rhs * size), **how)
        return found.reshape(found.shape[0], n, rhs, size), 3

    pair = [
        each[None] if axis is None else jnp.moveaxis(each, axis, 0)
        for each, axis in zip((left, right), axes[2:], strict=True)
    ]
    (batch,) = jnp.broadcast_shapes(*(each.shape[1:2] for each in pair))

    def flattened(each: jax.Array) -> jax.Array:
        if each.shape[:2] == (1, 1):
            return each[0]
        rest = each.shape[2:]
        return jnp.broadcast_to(each, (size, batch, *rest)).reshape(size * batch, *rest)

    found = primitive.bind(rows, columns, *map(flattened, pair), **how)
    return found.reshape(size, batch, *found.shape[1:]), 0


def _define(primitive: Primitive) -> None:
    call = partial(_call_xla, primitive)
    compiled = jax.jit(call, static_argnames=("transposed", "keeps_factors", "sign"))
    primitive.def_impl(compiled)
    primitive.def_abstract_eval(partial(_abstract_result, primitive))
    mlir.register_lowering(primitive, mlir.lower_fun(call, multiple_results=False))
    if _core.backend != "cuda":
        mlir.register_lowering(primitive, _refuse_gpu, platform="cuda")
    ad.primitive_transposes[primitive] = partial(_transpose, primitive)
    batching.primitive_batchers[primitive] = partial(_map, primitive)


def _define_bilinear(primitive: Primitive) -> None:
    _define(primitive)
    ad.defjvp(
        primitive,
        None,
        None,
        lambda dot, rows, columns, _, right, **how: primitive.bind(
            rows, columns, dot, right, **how
        ),
        lambda dot, rows, columns, left, _, **how: primitive.bind(rows, columns, left, dot, **how),
    )


_define(solve_p)
ad.primitive_jvps[solve_p] = _solve_jvp
_define_bilinear(multiply_p)
_define_bilinear(sample_p)
