#!/bin/bash
# The checks of "elsewhere" that build VProf for other processors, libraries and features.
# shellcheck disable=SC2154 # The variables are those of "elsewhere".

# build FOLDER OPTION...
build() {
    [[ -f $1/build.ninja ]] || meson setup "$1" "$source" "${@:2}" -Dtests=true -Dwerror=true
    ninja -C "$1"
}

# assert_totals INPUT...: reads "FUNCTION SECONDS" lines, which must hold to a few ticks.
assert_totals() {
    cprof --format json "$@" > report.json
    local function seconds
    while read -r function seconds; do
        jq --exit-status --arg name "$function" --argjson seconds "$seconds" \
            '([.functions[] | select(.name == $name).total] | add // 0) - $seconds | fabs < 0.07' \
            report.json
    done
}

# link_statically COLLECTORS COMPILER ARGUMENT...
link_statically() {
    "${@:2}" -g -O2 -static -D_GNU_SOURCE -o program "$1/vmonauto_gcc.o" -L"$1" -lvmon -ldl -lrt -pthread
}

check_aarch64() {
    build "$builds/aarch64" --cross-file "$source/tests/port/aarch64.ini" -Dprograms=false \
        -Dauto_features=disabled
    meson test -C "$builds/aarch64" --print-errorlogs

    local compile=("$builds/aarch64/src/collect" aarch64-linux-gnu-gcc -mbranch-protection=standard
        "$source/tests/port/emulated_clone.c" "-Wl,--wrap=clone")
    local emulate=(qemu-aarch64 -cpu "max,pauth-impdef=on" ./program)

    link_statically "${compile[@]}" "$source/tests/programs/shapes.c"
    "${emulate[@]}" threads
    assert_totals program vmon.out <<< $'run_posix_thread 0.3\nmain 0.45\n[truncated] 0'
    "${emulate[@]}" in-handler
    assert_totals program vmon.out <<< $'large_frame 0.3\nmain 0.3\n[truncated] 0'

    link_statically "${compile[@]}" -finstrument-functions "$source/tests/programs/linked.c"
    "${emulate[@]}"
    cprof --format json program flow.data | jq --exit-status '.flow[] | select(.name == "heavy").calls == 2'
}

# stand_in_for NAME COMPILER LIBC_FOLDER: makes compilers/NAME, whose programs run on that libc.
stand_in_for() {
    local runtimes
    runtimes=$(dirname "$(realpath "$("$2" -print-file-name=libgomp.so)")")
    mkdir -p compilers
    cat > "compilers/$1" << END
#!/bin/bash
on_libc=("-Wl,-rpath,$3" "-Wl,--dynamic-linker=$3/ld-linux-x86-64.so.2")
[[ " \$* " != *" -shared "* ]] || on_libc=()
exec "$2" "\$@" -pthread -Wl,--disable-new-dtags -Wl,{-rpath,-rpath-link},"$runtimes" "\${on_libc[@]}"
END
    chmod +x "compilers/$1"
}

# on_old_collectors TEST ARGUMENT...
on_old_collectors() {
    PATH=$PWD:$PWD/compilers:$native/src/apps/vmon:$PATH VPROF_SOURCE=$source VPROF_BUILD=$builds/old-libc \
        VPROF_LEFT_OUT=mpi "$source/tests/port/with-collector" \
        "$builds/old-libc/src/collect/libvmon.so" "$native/tests/collect-$1" "${@:2}"
}

# The programs of the usual tests, on the libc of $OLD_CC and with collectors that were built for it.
check_old_libc() {
    if [[ -z ${OLD_CC-} ]]; then
        echo "OLD_CC does not name a compiler whose sysroot is glibc 2.28"
        return "$skipped"
    fi
    local libraries collectors=$builds/old-libc/src/collect programs=$source/tests/programs
    libraries=$("$OLD_CC" -print-sysroot)/lib64

    # The one header that does not come with libc.
    mkdir -p "$builds/old-headers"
    cp -u /usr/include/dwarf.h "$builds/old-headers"
    CC=$OLD_CC build "$builds/old-libc" -Dprograms=false -Dauto_features=disabled \
        -Dc_args="-I$builds/old-headers"

    local on_old_libc=("$OLD_CC" -g -O2 -D_GNU_SOURCE -pthread "-Wl,--disable-new-dtags"
        "-Wl,-rpath,$PWD:$libraries" "-Wl,--dynamic-linker=$libraries/ld-linux-x86-64.so.2")
    local name
    for name in awkward lives shapes shares traffic; do
        "${on_old_libc[@]}" "$programs/$name.c" -o "$name" -ldl
    done
    for name in awkward lives unruly; do
        "${on_old_libc[@]}" -finstrument-functions "$programs/$name.c" -o "$name"-traced -ldl
    done
    for name in one two; do
        "${on_old_libc[@]}" -shared -fPIC -DROUTINE=plugin_"$name" "$programs/plugin.c" -o libplugin-"$name".so
    done
    for name in lookups walks; do
        "${on_old_libc[@]}" -o "$name" "$builds/old-libc/tests/port/$name.p"/*.o \
            "$collectors/libcollector-runtime.a" -ldl
    done
    ./walks
    ./lookups "$PWD"/libplugin-{one,two}.so

    for name in sampling harmless file_io; do
        on_old_collectors "$name"
    done

    # These tests compile their programs. What clang compiles still runs on the machine's own libc.
    stand_in_for gcc "$OLD_CC" "$libraries"
    stand_in_for gfortran "${OLD_CC%gcc}gfortran" "$libraries"
    on_old_collectors openmp-forwarding --skip-prefix /forwarding/llvm
    on_old_collectors openmp-regions -p /openmp
    on_old_collectors openmp-tasks -p /tasks/gcc

    link_statically "$collectors" "$OLD_CC" "$programs/linked.c"
    ./program
    assert_totals program vmon.out <<< $'heavy 0.6\nlight 0.2\n[truncated] 0'
}

# build_in_conda FOLDER OPTION...: with the tools and libraries of FOLDER/environment alone, and no warning.
build_in_conda() {
    local tools=$1/environment
    rm -rf "$1/build/meson-private"
    (
        export PATH=$tools/bin:$PATH CONDA_PREFIX=$tools CC=$machine-conda-linux-gnu-gcc
        export CFLAGS="-isystem $tools/include" LDFLAGS="-L$tools/lib -Wl,-rpath,$tools/lib"
        meson setup "$1/build" "$source" --prefix "$PWD/installed" --libdir lib -Dwerror=true \
            -Doptimization=1 -Ddebug=false -Dauto_features=enabled -D{otf2,zydis}=disabled "${@:2}"
        meson install -C "$1/build"
    )
}

# RHEL 9's GLib, GCC and Pango, and older versions of the rest. The window needs a newer GLib.
check_oldest() {
    need_conda
    local tools=$builds/oldest/environment
    "$source/data/conda/make-environment" "$tools" "gcc_impl_$platform=11" "sysroot_$platform=2.28" \
        meson=1.0 pkg-config glib=2.68 pango=1.48 elfutils=0.176 graphviz=2.47 libcapstone=5.0.2 \
        mpich=3.4 papi zstd zlib expat xz

    # conda-forge has no json-glib for so old a GLib. Debian 12's is RHEL 9's version.
    cp -ru /usr/include/json-glib-1.0 "$tools/include"
    cp -au "$(pkg-config --variable libdir json-glib-1.0)"/libjson-glib-1.0.so* "$tools/lib"
    sed "s|^prefix=.*|prefix=$tools|; s|^libdir=.*|libdir=$tools/lib|" \
        "$(pkg-config --variable pcfiledir json-glib-1.0)/json-glib-1.0.pc" > "$tools/lib/pkgconfig/json-glib-1.0.pc"

    build_in_conda "$builds/oldest" -Dgui=disabled
    try_installation "$PWD/installed"
    test_installation "$PWD/installed" "gui otf2"
}

# The environment that users are given, as it is solved today. Delete build/newest to solve it again.
check_newest() {
    need_conda
    local packages
    mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$source/data/conda/environment.yml" |
        sed "s/^c-compiler$/gcc_impl_$platform/")
    "$source/data/conda/make-environment" "$builds/newest/environment" "${packages[@]}" mpich

    build_in_conda "$builds/newest"
    try_installation "$PWD/installed"
    test_installation "$PWD/installed" otf2
}

check_compute_node() {
    build "$builds/compute-node" -Doptimization=1 -Dgui=disabled
    if ldd "$builds"/compute-node/src/apps/{vmon/vmon,cprof/cprof} | grep libgtk; then
        return 1
    fi
    meson test -C "$builds/compute-node" --print-errorlogs
}

check_bare() {
    build "$builds/bare" -Doptimization=1 -Dauto_features=disabled
    meson test -C "$builds/bare" --print-errorlogs
}
