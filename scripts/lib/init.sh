#!/bin/busybox sh
# shellcheck shell=dash
# SPDX-License-Identifier: GPL-2.0-or-later
# The guest's first process. /settings sets host_folder, and "$@" to the command
# to run, if there is one. Should this script fail, the kernel panics.

set -e
/bin/busybox --install -s /bin
export PATH=/bin HOME=/root
mkdir -p /dev /etc /mnt /proc /program /root /run /sys /sysroot /tmp /usr
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
mkdir /dev/pts /dev/shm
mount -t devpts pts /dev/pts
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
for module in /modules/*; do
    insmod "$module"
done

host_folder=
# shellcheck source=/dev/null
. /settings
for tag in /sys/bus/virtio/drivers/9pnet_virtio/virtio*/mount_tag; do
    tag=$(tr -d '\0' <"$tag")
    mount -t 9p -o trans=virtio,msize=512000,cache=mmap "$tag" "/$tag"
done
ln -s /sysroot/lib /lib
ln -s /sysroot/usr/lib /usr/lib
ln -s /bin /usr/bin
# The host's absolute paths into the current folder work too.
if [ ! -e "$host_folder" ] && mkdir -p "$(dirname "$host_folder")"; then
    ln -s /mnt "$host_folder"
elif [ "$host_folder" = /tmp ] || [ "$host_folder" = /root ]; then
    mount --bind /mnt "$host_folder"
fi
cd /mnt

# These addresses are those of QEMU's user networking.
ifconfig lo up
ifconfig eth0 10.0.2.15 netmask 255.255.255.0
route add default gw 10.0.2.2
echo "nameserver 10.0.2.3" >/etc/resolv.conf

if [ $# = 0 ]; then
    echo "The host's current folder is /mnt. Type exit to power off."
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
mkfifo /run/stdin /run/stdout /run/stderr
cat "$(port stdin)" >/run/stdin &
tee "$(port stdout)" </run/stdout | wc -c >/run/stdout.size &
relays=$!
tee "$(port stderr)" </run/stderr | wc -c >/run/stderr.size &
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
echo "$status $(cat /run/stdout.size) $(cat /run/stderr.size)" >"$(port status)"
exec sleep inf
