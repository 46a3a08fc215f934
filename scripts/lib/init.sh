#!/bin/busybox sh
# shellcheck shell=dash
# SPDX-License-Identifier: GPL-2.0-or-later
# The guest's first process. /settings sets host_folder, the folder to mount that
# on, and "$@" to the command to run, if there is one. Should this script fail,
# the kernel panics.

set -e
/bin/busybox --install -s /bin
export PATH=/bin HOME=/root
mkdir -p /dev /etc /mnt /proc /program /root /run /sys /sysroot /tmp /usr
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t debugfs debug /sys/kernel/debug
mkdir /dev/pts /dev/shm
mount -t devpts pts /dev/pts
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
for module in /modules/*; do
    insmod "$module"
done

host_folder='' folder=''
# shellcheck source=/dev/null
. /settings
if [ "$folder" != /mnt ]; then
    mount -t tmpfs links /mnt
    mkdir -p "$folder"
fi
for tag in /sys/bus/virtio/drivers/9pnet_virtio/virtio*/mount_tag; do
    tag=$(tr -d '\0' <"$tag") place=$folder
    [ "$tag" = mnt ] || place=/$tag
    mount -t 9p -o trans=virtio,msize=512000,cache=mmap "$tag" "$place"
done
ln -s /sysroot/lib /lib
ln -s /sysroot/usr/lib /usr/lib
ln -s /bin /usr/bin
# The host's absolute paths into the current folder work too.
if [ "$folder" != /mnt ]; then
    # One name may be taken. A new file beside the links would be lost.
    find "$folder" -mindepth 1 -maxdepth 1 -exec sh -c 'ln -s "$@" /mnt' sh {} + || true
    mount -o remount,ro /mnt
elif [ ! -e "$host_folder" ] && mkdir -p "$(dirname "$host_folder")"; then
    ln -s /mnt "$host_folder"
elif [ "$host_folder" = /tmp ] || [ "$host_folder" = /root ]; then
    mount --bind /mnt "$host_folder"
fi
cd "$folder"

# These addresses are those of QEMU's user networking.
ifconfig lo up
ifconfig eth0 10.0.2.15 netmask 255.255.255.0
route add default gw 10.0.2.2
echo "nameserver 10.0.2.3" >/etc/resolv.conf

if [ $# = 0 ]; then
    echo "The host's current folder is $folder. Type exit to power off."
    setsid cttyhack sh || true
    sync
    poweroff -f
fi

# A port can be opened only once, so the program gets pipes.
port() {
    until file=$(grep -lx "$1" /sys/class/virtio-ports/*/name); do
        sleep 0.01
    done
    file=${file%/name}
    echo "/dev/${file##*/}"
}
# Of busybox's tools, only dd copies in large pieces.
copy() { dd bs=64k status=none if="$1" of="$2"; }
sent() { sed -n 's/^bytes_sent: //p' "/sys/kernel/debug/virtio-ports/${1##*/}"; }
stdout=$(port stdout) stderr=$(port stderr)
mkfifo /run/stdin /run/stdout /run/stderr
copy "$(port stdin)" /run/stdin &
copy /run/stdout "$stdout" &
relays=$!
copy /run/stderr "$stderr" &
relays="$relays $!"

status=0
mount -t cgroup2 cgroup /sys/fs/cgroup
mkdir /sys/fs/cgroup/program
(
    echo 0 >/sys/fs/cgroup/program/cgroup.procs
    exec setsid "$@" </run/stdin >/run/stdout 2>/run/stderr
) || status=$?
# What the program left running would keep the pipes open.
echo 1 >/sys/fs/cgroup/program/cgroup.kill
# shellcheck disable=SC2086
wait $relays
sync
# The host stops the machine once it has received this many bytes.
echo "$status $(sent "$stdout") $(sent "$stderr")" >"$(port status)"
exec sleep inf
