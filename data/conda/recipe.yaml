# Build it with: rattler-build build --recipe data/conda --channel conda-forge
# conda-forge has no Zydis, so this package does not disassemble x86 code or find its loops.
package:
  name: vprof
  version: "0.1.0"

source:
  path: ../..

build:
  number: 0
  script:
    - meson setup ../build --prefix "$PREFIX" --libdir lib --buildtype release -Dauto_features=disabled
      -Dcapstone=enabled -Dgraphviz=enabled -Dzstd=enabled
    - meson install -C ../build
  dynamic_linking:
    # The collectors are loaded into other programs, and must not lead them to conda's libraries.
    binary_relocation:
      - bin/*

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - gettext
    - meson
    - ninja
    - pkg-config
  host:
    - cairo
    - elfutils
    - expat
    - glib
    - graphviz
    - json-glib
    - libcapstone
    - pango
    - xz
    - zlib
    - zstd

tests:
  - script:
      - vmon -o run sh -c 'i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done'
      - cprof run | grep "Hottest routines"
      - cprof --view all --export report.pdf run

about:
  license: MIT
  license_file: LICENSE
  summary: A profiler for C, C++, Fortran, Python, OpenMP and MPI programs
