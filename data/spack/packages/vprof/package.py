"""VProf for Spack, built from this checkout: spack repo add data/spack && spack install vprof"""

from pathlib import Path
from typing import List

from spack.package import MesonPackage, depends_on, variant, version

FEATURES = ("graphviz", "mpi", "otf2", "papi")


class Vprof(MesonPackage):  # type: ignore[misc]
    """A profiler for C, C++, Fortran, Python, OpenMP and MPI programs."""

    git = Path(__file__).resolve().parents[4].as_uri()

    version("main", branch="main")

    variant("graphviz", default=False, description="Draw the call graph")
    variant("mpi", default=True, description="Trace the messages of Open MPI or MPICH")
    variant("otf2", default=False, description="Read OTF2 traces")
    variant("papi", default=True, description="Sample and count the events of PAPI")

    depends_on("c", type="build")
    depends_on("meson@0.64:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("gettext")
    depends_on("glib@2.68:")
    depends_on("json-glib")
    depends_on("pango")
    depends_on("elfutils@0.176:")
    depends_on("libiberty@2.34:")
    depends_on("capstone@4:")
    depends_on("zstd")
    depends_on("graphviz", when="+graphviz")
    depends_on("mpi", when="+mpi")
    depends_on("otf2@3:", when="+otf2")
    depends_on("papi", when="+papi")

    def meson_args(self) -> List[str]:
        return ["-Dgui=disabled"] + [
            f"-D{name}={'enabled' if self.spec.satisfies('+' + name) else 'disabled'}"
            for name in FEATURES
        ]
