# A sample environment: spack -e spack install
# For a GPU, add "+cuda cuda_arch=90", with your own architecture.
spack:
  repos:
    wherry: $env/spack_repo/wherry
  specs:
    - wherry +openmp +sparse +mpi
  concretizer:
    unify: true
  view: true
