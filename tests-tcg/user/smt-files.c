/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The board's files, by every kind of path and call. Debian's kernel passes it.
 *
 * Usage: smt-files HARTS AI_HARTS LAST_HARTS_CORE LAST_HARTS_L2
 */

#include <dirent.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "board.h"

#define CPUS "/sys/devices/system/cpu"

static void expect_text(int folder, const char *path, const char *text)
{
    struct stat by_path;
    struct stat by_descriptor;
    struct statx extended;
    int fd = openat(folder, path, O_RDONLY);

    CHECK(fd >= 0, "%s: %m", path);
    CHECK(strcmp(read_at(folder, path), text) == 0, "%s is %s", path,
          read_at(folder, path));
    CHECK(faccessat(folder, path, R_OK, 0) == 0 &&
              ERROR_OF(faccessat(folder, path, X_OK, 0)) == EACCES,
          "%s", path);
    CHECK(fstatat(folder, path, &by_path, 0) == 0 &&
              fstat(fd, &by_descriptor) == 0 &&
              statx(folder, path, 0, STATX_BASIC_STATS, &extended) == 0,
          "%s: %m", path);
    CHECK(S_ISREG(by_path.st_mode) && by_path.st_mode == extended.stx_mode &&
              by_path.st_ino == by_descriptor.st_ino &&
              by_path.st_ino == extended.stx_ino,
          "%s", path);
    close(fd);
}

static void check_ways_to_a_file(const char *text)
{
    char links[] = "/tmp/smt-files-XXXXXX";
    int root = open("/", O_RDONLY | O_DIRECTORY);
    int cpu0 = open(CPUS "/cpu0/", O_PATH | O_DIRECTORY);
    int own = mkdtemp(links) ? open(links, O_RDONLY) : -1;
    int copy = cpu0 < 0 ? -1 : dup(cpu0);
    char folder[PATH_MAX];

    CHECK(root >= 0 && cpu0 >= 0 && own >= 0 && copy >= 0, "%m");
    expect_text(AT_FDCWD, CPUS "/online", text);
    expect_text(AT_FDCWD,
                "//sys/./devices//system/../system/cpu/cpu3/../online", text);
    expect_text(AT_FDCWD, "/sys/bus/cpu/devices/cpu5/../online", text);
    expect_text(AT_FDCWD, "/proc/self/root" CPUS "/online", text);
    expect_text(root, "sys/devices/system/cpu/online", text);
    expect_text(copy, "../online", text);
    CHECK(symlinkat(CPUS "/cpu7", own, "link") == 0, "%m");
    expect_text(own, "link/../online", text);
    CHECK(unlinkat(own, "link", 0) == 0 && rmdir(links) == 0, "%m");
    CHECK(faccessat(cpu0, "../../../../../proc/self/stat", R_OK, 0) == 0,
          "a way out");

    CHECK(chdir("/sys/devices") == 0, "%m");
    expect_text(AT_FDCWD, "system/cpu/online", text);
    CHECK(chdir("system/cpu/cpu7") == 0 &&
              strcmp(getcwd(folder, PATH_MAX), CPUS "/cpu7") == 0,
          "%s", folder);
    expect_text(AT_FDCWD, "../online", text);
    CHECK(chdir("/proc") == 0 && access("cpuinfo", R_OK) == 0 &&
              ERROR_OF(access("../online", F_OK)) == ENOENT,
          "back on the host");
}

static void check_errors(void)
{
    CHECK(ERROR_OF(open(CPUS "/cpu99/online", O_RDONLY)) == ENOENT, "cpu99");
    CHECK(ERROR_OF(open(CPUS "/online/", O_RDONLY)) == ENOTDIR, "a slash");
    CHECK(ERROR_OF(open(CPUS "/online", O_WRONLY)) == EACCES, "writing");
    CHECK(ERROR_OF(open(CPUS "/cpu0/of_node", O_NOFOLLOW)) == ELOOP, "a link");
    CHECK(ERROR_OF(open("/no/such/../../proc/cpuinfo", O_RDONLY)) == ENOENT,
          "no folder");
    CHECK(ERROR_OF(mkdir(CPUS "/cpu7", 0777)) == EEXIST, "mkdir");
    CHECK(ERROR_OF(unlink(CPUS "/cpu7/online")) == EPERM, "unlink");
    CHECK(listxattr(CPUS "/cpu7/online", NULL, 0) == 0, "%m");
    CHECK(ERROR_OF(access("/dev/tcm_sync_mem", F_OK)) == ENOENT,
          "tcm_sync_mem");
}

static size_t count_of(const char *pattern)
{
    glob_t found = { 0 };

    glob(pattern, 0, NULL, &found);
    return found.gl_pathc;
}

/* How often the listing has that name, the second time through. */
static int listed(const char *path, const char *name)
{
    DIR *folder = opendir(path);
    int count = 0;

    CHECK(folder && readdir(folder), "%s", path);
    rewinddir(folder);
    for (struct dirent *entry; (entry = readdir(folder));) {
        count += strcmp(entry->d_name, name) == 0;
    }
    closedir(folder);
    return count;
}

static const char *of_hart(int hart, const char *name)
{
    static char path[PATH_MAX];

    sprintf(path, CPUS "/cpu%d/%s", hart, name);
    return path;
}

int main(int argc, char **argv)
{
    char text[PATH_MAX] = "";
    char expected[PATH_MAX];
    int harts;
    int last;

    CHECK(argc == 5, "describe the board");
    harts = (int)strtol(argv[1], NULL, 10);
    last = harts - 1;
    sprintf(expected, "0-%d\n", last);
    check_ways_to_a_file(expected);
    check_errors();

    CHECK(count_of(CPUS "/cpu[0-9]*/topology/core_id") == harts &&
              count_of(CPUS "/cpu[0-9]*/cache/index*/size") == 3 * harts &&
              count_of("/proc/device-tree/cpus/cpu@*") == harts,
          "the folders");
    CHECK(listed("/proc", "cpuinfo") == 1 &&
              listed("/proc", "device-tree") == 1 &&
              listed("/proc", "self") == 1 && listed(CPUS, "..") == 1,
          "the listings");
    CHECK(listed("/proc", "set_ai_thread") == (harts == 16), "set_ai_thread");

    sprintf(expected, "../../../../firmware/devicetree/base/cpus/cpu@%d", last);
    CHECK(readlink(of_hart(last, "of_node"), text, sizeof(text)) > 0 &&
              strcmp(text, expected) == 0,
          "%s", text);
    sprintf(expected, "spacemit,%s", argv[3]);
    expect_text(AT_FDCWD, of_hart(last, "of_node/compatible"), expected);
    for (int hart = 0; hart < harts; hart++) {
        CHECK((access(of_hart(hart, "of_node/cpu-ai"), F_OK) == 0) ==
                  (strtol(argv[2], NULL, 16) >> hart & 1),
              "hart %d", hart);
    }
    CHECK(memcmp(read_file("/proc/device-tree/cpus/timebase-frequency"),
                 "\x01\x6e\x36\x00", 4) == 0,
          "24 MHz");

    sprintf(expected, "%sK\n", argv[4]);
    expect_text(AT_FDCWD, of_hart(last, "cache/index2/size"), expected);
    sprintf(expected, "%d-%d\n", last - 3, last);
    expect_text(AT_FDCWD, of_hart(last, "cache/index2/shared_cpu_list"),
                expected);
    expect_text(AT_FDCWD, of_hart(last, "cache/index1/type"), "Data\n");
    expect_text(AT_FDCWD, of_hart(5, "topology/thread_siblings"),
                harts == 8 ? "20\n" : "0020\n");
    return 0;
}
