#!/bin/sh
# The first process of a run's own user, mount and pid namespaces: `enter.sh FOLDER COMMAND...`
# Nothing that it does is seen outside them, and its end ends all the others.
set -e
folder=$1
shift

# arm64's libraries appear beside this machine's, where Debian would install them.
mount -t overlay overlay -o "lowerdir=/usr:$folder/debian/usr" /usr

# From here on the kernel hands every arm64 executable to qemu.
if ! mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc; then
  echo 'Emulating arm64 needs Linux 6.7 or later, with binfmt_misc.' >&2
  exit 1
fi
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
printf ':arm64:M::%s:%s:%s:FP' "$magic" "$mask" "$folder/qemu-aarch64" >/proc/sys/fs/binfmt_misc/register

# Not `exec`: someone has to reap orphans, and a first process would ignore signals.
trap : INT
"$@"
