#!/bin/sh
# Makes BUILD_FOLDER/warpstep_VERSION_ARCH.deb, for the release that it is built on.
# usage: deb.sh BUILD_FOLDER
set -eu
umask 022
build=$1
stage=$build/debian/warpstep
version=$("$build/warpstep" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)

rm -rf "$build/debian"
DESTDIR=$stage PREFIX=/usr sh packaging/install.sh install "$build" >/dev/null
strip "$stage/usr/bin/warpstep"
gzip -9n "$stage/usr/share/man/man1/warpstep.1"
mv "$stage/usr/share/zsh/site-functions" "$stage/usr/share/zsh/vendor-completions"

mkdir "$stage/DEBIAN"
echo 'Source: warpstep' >"$build/debian/control"
libraries=$(cd "$build" && dpkg-shlibdeps -O debian/warpstep/usr/bin/warpstep \
    debian/warpstep/usr/lib/warpstep/libhost.so)
# libarchive is opened only when it is needed, so dpkg-shlibdeps does not see it.
tools="libarchive13t64 | libarchive13, $(sh packaging/setup.sh --list simulate | sed 's/ /, /g')"
cat >"$stage/DEBIAN/control" <<END
Package: warpstep
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-warpstep} <${DEBEMAIL:-warpstep@localhost}>
Installed-Size: $(du -sk "$stage/usr" | cut -f 1)
Depends: ${libraries#*=}, $tools
Recommends: bubblewrap (>= 0.8), make, g++, $(sh packaging/setup.sh --list libraries | sed 's/ /, /g')
Section: education
Priority: optional
Description: run, step through and check CUDA and HIP programs without a GPU
 A simulator that runs an ordinary .cu or .hip file on the CPU, steps through
 its kernels in both directions, and explains races and other mistakes. It
 comes with a course and checked exercises.
END
dpkg-deb --root-owner-group --build "$stage" "$build/warpstep_${version}_$architecture.deb"
