#!/bin/sh
# Copies a build to $DESTDIR$PREFIX, or removes it from there. No path is compiled in, so the
# installed tree can be moved.
# usage: install.sh install BUILD_FOLDER | install.sh uninstall
set -eu
umask 022

# make leaves a tilde as it is.
case $PREFIX in
\~ | \~/*) PREFIX=$HOME${PREFIX#\~} ;;
esac
root=${DESTDIR-}$PREFIX
program=$root/bin/warpstep
resources=$root/lib/warpstep
manual=$root/share/man/man1/warpstep.1
licence=$root/share/doc/warpstep/copyright
bash_completion=$root/share/bash-completion/completions/warpstep
zsh_completion=$root/share/zsh/site-functions/_warpstep
fish_completion=$root/share/fish/vendor_completions.d/warpstep.fish

if [ "$1" = uninstall ]; then
    rm -rf "$resources" "${licence%/*}"
    rm -f "$program" "$manual" "$bash_completion" "$zsh_completion" "$fish_completion"
    echo "Removed warpstep from $root"
    exit
fi

build=$2
if ! mkdir -p "$root/bin" 2>/dev/null || [ ! -w "$root/bin" ]; then
    echo "Cannot write in $root. Use sudo, or: make install PREFIX=~/.local" >&2
    exit 1
fi

# usage: put MODE FILE DESTINATION
put() {
    mkdir -p "${3%/*}"
    install -m "$1" "$2" "$3"
}

# Lessons that an older version had must not linger.
rm -rf "$resources"
mkdir -p "$resources/sim" "$resources/web" "$resources/lessons" "${manual%/*}"
cp -R sim/include "$resources/sim"
cp -R web/app web/notebook "$resources/web"
cp -R docs gpu "$resources"
for each in lessons/*; do
    [ "$each" = lessons/course ] || cp -R "$each" "$resources/lessons"
done
chmod -R u+w,go-w,a+rX "$resources"
put 644 "$build/lib/warpstep/libhost.so" "$resources/libhost.so"
put 644 "$build/lib/warpstep/formulas.bc" "$resources/formulas.bc"
put 644 "$build/lib/warpstep/loops.so" "$resources/loops.so"
put 755 "$build/warpstep" "$program"
sh packaging/toolkit.sh "$resources" "$program"
put 644 LICENSE "$licence"
put 644 packaging/completions/warpstep.bash "$bash_completion"
put 644 packaging/completions/_warpstep "$zsh_completion"
put 644 packaging/completions/warpstep.fish "$fish_completion"
sh packaging/manual.sh "$build/warpstep" >"$manual"
echo "Installed $program"
