from pathlib import Path

from spack.package import (
    InstallError,
    conflicts,
    depends_on,
    extends,
    install_test_root,
    install_tree,
    license,
    requires,
    run_after,
    variant,
    version,
    which,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage

CHECKOUT = Path(__file__).resolve().parents[5]


class Wherry(CMakePackage, CudaPackage):
    """Runs one Kokkos functor on Serial, OpenMP or CUDA, wherever its data lives."""

    license("BSD-3-Clause")
    test_requires_compiler = True

    # There is nothing to fetch: this builds the checkout that it lies in, as it stands.
    has_code = False
    version("0.2.0")

    variant("openmp", default=True, description="Offer the OpenMP space")
    # Sticky, or Spack would silently drop the solver where it finds no Kokkos Kernels that fits.
    variant("sparse", default=True, sticky=True, description="Build the solver, wherry::sparse")
    variant(
        "cudss",
        default=False,
        when="+sparse +cuda",
        description="Factor large systems on the GPU, with NVIDIA's cuDSS",
    )
    variant("python", default=False, when="+sparse", description="Build the Python package")
    variant("jax", default=False, when="+python", description="Build wherry.klujax too")
    variant("mpi", default=False, description="Build wherry::mpi")
    variant("shared", default=True, description="Build shared libraries")
    variant(
        "cuda_arch",
        default="none",
        values=("none", *CudaPackage.cuda_arch_values),
        multi=False,  # as in Kokkos
        sticky=True,
        when="+cuda",
        description="CUDA architecture",
    )

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type=("build", "test"))
    depends_on("cli11@2:", type="build")
    depends_on("kokkos@3.7: +serial")
    depends_on("kokkos-kernels", when="+sparse")
    depends_on("suite-sparse", when="+sparse")
    depends_on("cudss@0.7:", when="+cudss")
    extends("python", when="+python")
    depends_on("python@3.11:", when="+python", type=("build", "link", "run"))
    depends_on("py-nanobind@2.13:", when="+python", type="build")
    depends_on("py-numpy@2.1:", when="+python", type="run")
    depends_on("py-jax@0.9:0.11", when="+jax", type=("build", "run"))
    depends_on("mpi@3:", when="+mpi")

    for choice in ("+openmp", "~openmp", "+cuda", "~cuda", "+shared", "~shared"):
        depends_on(f"kokkos {choice}", when=choice)
        depends_on(f"kokkos-kernels {choice}", when=f"+sparse {choice}")
    for architecture in CudaPackage.cuda_arch_values:
        choice = f"+cuda cuda_arch={architecture}"
        depends_on(f"kokkos {choice}", when=choice)
        depends_on(f"kokkos-kernels {choice}", when=f"+sparse {choice}")
        if not architecture.isdigit():
            conflicts(
                choice, msg="Kokkos takes an architecture without a letter, as in cuda_arch=90"
            )
        elif int(architecture) < 70:
            conflicts(choice, msg="Wherry needs a GPU of compute capability 7.0 or later")

    conflicts("^cuda@:11", when="+cuda", msg="Wherry needs CUDA 12.0 or later")
    depends_on("kokkos +wrapper", when="+cuda")  # or the solver would reach for any clang
    requires("^kokkos +cuda_lambda", when="+cuda ^kokkos@:4", msg="Wherry launches lambdas")
    conflicts("+cuda cuda_arch=none", msg="+cuda needs an architecture, such as cuda_arch=90")
    conflicts("^kokkos cxxstd=14", msg="Wherry needs C++17 or later")
    conflicts("^kokkos +cmake_lang", msg="Wherry compiles CUDA code as C++, so use kokkos+wrapper")
    for device in ("threads", "hpx", "rocm", "sycl", "openmptarget"):
        conflicts(f"^kokkos +{device}", msg="Wherry knows only Serial, OpenMP and CUDA")
    for system in ("darwin", "freebsd", "windows"):
        conflicts(f"platform={system}", msg="Wherry runs on Linux only")

    sanity_check_is_file = ["bin/wherry", "include/wherry/wherry.hpp"]

    @property
    def root_cmakelists_dir(self) -> str:
        if not (CHECKOUT / "cmake/wherryConfig.cmake.in").is_file():
            raise InstallError(
                f"This recipe builds the Wherry checkout that it lies in, but {CHECKOUT} is none. "
                "Give `spack repo add` the folder spack/spack_repo/wherry of a whole checkout."
            )
        return str(CHECKOUT)

    def compiler_args(self) -> list[str]:
        # An external Kokkos brings no wrapper package, and sends the sources to nvcc by itself.
        if not self.spec.satisfies("^kokkos-nvcc-wrapper"):
            return []
        return [self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx)]

    def python_args(self) -> list[str]:
        if not self.spec.satisfies("+python"):
            return []
        folder = f"{self['python'].platlib}/wherry"
        return [
            self.define("WHERRY_PYTHON", True),
            self.define("WHERRY_PYTHON_INSTALL_DIR", folder),
        ]

    def cmake_args(self) -> list[str]:
        spaces = [name for name in ("cuda", "openmp") if self.spec.satisfies(f"+{name}")]
        return [
            *self.compiler_args(),
            *self.python_args(),
            self.define("WHERRY_BACKEND", spaces[0] if spaces else "serial"),
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            # A Kokkos that cannot be found is then an error, and no reason to embed one.
            self.define("CMAKE_REQUIRE_FIND_PACKAGE_Kokkos", True),
            self.define("WHERRY_CLI", True),
            self.define_from_variant("WHERRY_SPARSE", "sparse"),
            self.define_from_variant("WHERRY_ITERATIVE", "sparse"),
            self.define("WHERRY_CUDSS", self.spec.satisfies("+cudss")),
            self.define_from_variant("WHERRY_MPI", "mpi"),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
        ]

    @run_after("install")
    def keep_the_consumer(self) -> None:
        install_tree(str(CHECKOUT / "tests/consumer/project"), install_test_root(self))

    def test_consumer(self) -> None:
        """Builds a project against the installed Wherry, and runs it on each space."""
        cmake = self.spec["cmake"].command
        parts = [name for name in ("sparse", "mpi") if self.spec.satisfies(f"+{name}")]
        settings = [self.define("wherry_ROOT", self.prefix), self.define("COMPONENTS", parts)]
        source = self.test_suite.current_test_cache_dir
        cmake("-S", source, "-B", "build", *settings, *self.compiler_args())
        cmake("--build", "build")
        ctest = which(self.spec["cmake"].prefix.bin.ctest, required=True)
        ctest("--test-dir", "build", "--output-on-failure", "--no-tests=error")
