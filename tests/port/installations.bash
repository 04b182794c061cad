#!/bin/bash
# The checks of "elsewhere" that install VProf in each of the ways that the manual gives.
# shellcheck disable=SC2154 # The variables are those of "elsewhere".

check_tarball() {
    meson dist -C "$native" --no-tests --allow-dirty --formats gztar
    tar --extract --file "$native"/meson-dist/vprof-*.tar.gz
    as_user meson setup build vprof-* --prefix "$PWD/my tööls" --buildtype plain -Dgui=disabled
    as_user meson install -C build
    rm -rf build vprof-*
    try_installation "$PWD/my tööls"
}

# The user lacks a compiler at first, then the libraries, and at last nothing.
check_clone() {
    git clone --quiet "file://$source" checkout
    local install=(checkout/run install "my tööls") said
    if said=$(as_user env CC=no-such-compiler "${install[@]}" 2>&1); then
        return 1
    fi
    [[ $said == *"missing: no-such-compiler"*environment.yml* ]]

    said=$(as_user env CFLAGS="-O0 -g0" PKG_CONFIG_LIBDIR="$PWD" "${install[@]}" 2>&1)
    [[ $said == *"GLib 2.68, json-glib, Pango"*environment.yml* ]]
    (($(grep -cv '^+' <<< "$said") < 10)) # Without this script's own trace.
    test -f "my tööls/lib/libvmon.so"

    said=$(as_user env CFLAGS="-O0 -g0" "${install[@]}" 2>&1)
    [[ $said == *"Installed vmon, cprof and vprof"* && $said != *"Left out"* ]]
    rm -rf checkout
    test -x "my tööls/bin/vprof"
    try_installation "$PWD/my tööls"
}

# It is unpacked, not installed, so that the machine stays as it is.
check_package() {
    "$source/data/debian/build" .
    apt-get install --simulate ./vprof_*.deb
    dpkg-deb --extract vprof_*.deb root
    sed -i "1c prefix=$PWD/root/usr" root/usr/lib/*/pkgconfig/vmon.pc
    try_installation "$PWD/root/usr"
    test_installation "$PWD/root/usr" ""
    test_tracers "$PWD/root/usr"
}

check_portable() {
    need_conda
    "$source/data/portable/build" "$builds" -Dwerror=true
    mkdir "my tööls"
    tar --extract --file "$builds"/vprof-*-linux-*.tar.xz --directory "my tööls" --strip-components 1

    # Nothing may come from this machine but glibc, and nothing may lead back to the build.
    if find "my tööls" -type f -executable -exec ldd {} + | grep -E '=> (/|not found)' |
        grep -vE 'my tööls/|/lib(c|m|dl|pthread|rt|resolv|util)\.so'; then
        return 1
    fi
    mv "$builds/portable/environment"{,-hidden}
    trap 'mv "$builds/portable/environment"{-hidden,}' EXIT

    try_installation "$PWD/my tööls"
    test_installation "$PWD/my tööls" "gui otf2"
    test_tracers "$PWD/my tööls"
    try_on_bare_glibc "my tööls" "$builds/portable/environment-hidden/$machine-conda-linux-gnu/sysroot"
}

# try_on_bare_glibc INSTALLATION SYSROOT: in a root folder with nothing else, not even a font or a shell.
try_on_bare_glibc() {
    mkdir -p bare/{lib64,proc,dev,tmp}
    ln -s lib64 bare/lib
    cp -a "$2"/lib64/{ld-*,lib{c,m,dl,pthread,rt,resolv,util}[.-]*} bare/lib64
    cp -a "$1" bare
    sed /vmon/d user-project/solver.c > bare/tmp/solver.c
    cc -g -O2 -B "$2/usr/lib64" --sysroot "$2" -ffile-prefix-map="$PWD/bare"= "$PWD/bare/tmp/solver.c" -o bare/tmp/solver

    # shellcheck disable=SC2016 # The inner shell expands them.
    local in_bare=(unshare --map-root-user --mount sh -c
        'mount --rbind /proc bare/proc && mount --rbind /dev bare/dev && exec chroot bare "$@"' sh)
    "${in_bare[@]}" "/$1/bin/vmon" -o /tmp/run /tmp/solver
    "${in_bare[@]}" "/$1/bin/cprof" /tmp/run | grep 'solve takes'
    "${in_bare[@]}" "/$1/bin/cprof" --view all --export /tmp/report.pdf /tmp/run
    pdffonts bare/tmp/report.pdf | grep DejaVuSans
    pdftotext bare/tmp/report.pdf - | grep 'solve takes'
    cp bare/tmp/report.pdf "$builds/port/portable.pdf"
}

check_conda() {
    need_conda
    "$source/data/conda/make-environment" "$builds/conda/rattler" rattler-build
    PATH=$builds/conda/rattler/bin:$PATH rattler-build build --recipe "$source/data/conda" \
        --channel conda-forge --output-dir "$PWD/channel"
    "$source/data/conda/make-environment" "$PWD/fresh" --channel "$PWD/channel" vprof
    rm -rf channel

    try_installation "$PWD/fresh"
    test_installation "$PWD/fresh" otf2
    test_tracers "$PWD/fresh"
}
