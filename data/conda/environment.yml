# All that conda-forge has of what VProf is built with. MPI is left to the site's own.
#   conda env create --file data/conda/environment.yml && conda activate vprof-build && ./run install
name: vprof-build
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - gettext
  - meson
  - ninja
  - pkg-config

  - elfutils
  - glib
  - json-glib
  - pango

  # pkg-config asks for these on behalf of the others.
  - expat
  - liblzma-devel
  - libxml2-devel
  - zlib

  - graphviz
  - libcapstone
  - papi
  - zstd

  # For the window.
  - adwaita-icon-theme
  - gtk4
  - gtksourceview
  - libadwaita
