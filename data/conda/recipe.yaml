# Build it with: rattler-build build --recipe data/conda --channel conda-forge --output-dir build/conda
# conda-forge has neither Zydis nor libotf2.
package:
  name: vprof
  version: "0.1.0"

source:
  path: ../..

build:
  number: 0
  script:
    # Each tracer needs the mpi.h of its own family, and no library. Open MPI's is among the host's
    # headers, which therefore come after those of MPICH.
    - export CPPFLAGS="${CPPFLAGS//-isystem/-idirafter}" CFLAGS="${CFLAGS//-isystem/-idirafter}"
    - export PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig:$PREFIX/share/pkgconfig:$BUILD_PREFIX/lib/pkgconfig"
    - meson setup ../build --prefix "$PREFIX" --libdir lib -Dauto_features=enabled
      -Dotf2=disabled -Dzydis=disabled -Dmpicc=false
    - meson compile -C ../build --jobs "$CPU_COUNT"
    - meson install -C ../build --destdir /

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - gettext-tools
    - meson
    - mpich 4.3.*
    - ninja
    - pkg-config
  host:
    - cairo
    - elfutils
    - expat
    - glib
    - graphviz
    - gtk4
    - gtksourceview
    - json-glib
    - libadwaita
    - libcapstone
    - liblzma-devel
    - libxml2-devel
    - openmpi 4.1.*
    - pango
    - papi
    - zlib
    - zstd
  run:
    - adwaita-icon-theme
    - fonts-conda-ecosystem
    - libgomp
  ignore_run_exports:
    from_package:
      - expat
      - liblzma-devel
      - libxml2-devel
      - mpich
      - openmpi
      - zlib

tests:
  - script:
      - vmon -o run sh -c 'i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done'
      - cprof run | grep "Hottest routines"
      - cprof --view all --export report.pdf run
      - vprof --view graph --export graph.png run

about:
  license: MIT
  license_file: LICENSE
  summary: A profiler for C, C++, Fortran, Python, OpenMP and MPI programs
