"""VProf for Spack 1.0 or later, built from what is committed in this checkout."""

from pathlib import Path
from typing import List

from spack.package import depends_on, variant, version
from spack_repo.builtin.build_systems.meson import MesonPackage

FEATURES = ("graphviz", "mpi", "otf2", "papi")


class Vprof(MesonPackage):  # type: ignore[misc]
    """A profiler for C, C++, Fortran, Python, OpenMP and MPI programs."""

    git = Path(__file__).resolve().parents[6].as_uri()

    version("main", branch="main")

    variant("graphviz", default=False, description="Draw the call graph")
    variant("mpi", default=True, description="Trace the messages of Open MPI or MPICH")
    variant("otf2", default=False, description="Read OTF2 traces")
    variant("papi", default=True, description="Sample and count the events of PAPI")

    depends_on("c", type="build")
    depends_on("meson@0.63:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("gettext")
    depends_on("glib@2.68:")
    depends_on("json-glib")
    depends_on("cairo+fc+ft+pdf+png+svg")
    depends_on("pango")
    depends_on("elfutils@0.176:")
    depends_on("libiberty@2.34:+pic")
    depends_on("capstone@4:")
    depends_on("zstd")
    # The labels of the graph's edges are laid out as HTML.
    depends_on("graphviz+expat", when="+graphviz")
    depends_on("mpi", when="+mpi")
    depends_on("otf2@3:", when="+otf2")
    depends_on("papi", when="+papi")

    def meson_args(self) -> List[str]:
        # Spack has no Zydis, and one that the machine has must not slip in.
        arguments = ["-Dauto_features=disabled", "-Dcapstone=enabled", "-Dzstd=enabled"]
        return arguments + [
            f"-D{name}=enabled" for name in FEATURES if self.spec.satisfies(f"+{name}")
        ]
