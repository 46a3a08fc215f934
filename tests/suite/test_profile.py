# SPDX-License-Identifier: GPL-2.0-or-later
"""The profiler, on code whose counts are known."""

import json
import re
import signal
import subprocess

import pytest
from support import BUILD, QEMU, ROOT, bare_metal, encodings, guest, run

PLUGIN = BUILD / "lib/qemu-ime/libprofile.so"
# The loop's first matrix instruction ends a page, and so a block.
KERNEL = r"""
void kernel(long steps);
__asm__(".text\n.option push\n.option norvc\n.option norelax\n"
        ".balign 4096\n.skip 4096 - 16\n.globl kernel\n.type kernel, @function\n"
        "kernel: vsetvli t0, zero, e8, m1, ta, ma\n"
        "1: vle8ff.v v4, (ra); ld t0, 0(sp)\n"
        "vmadot v2, v4, v5; vmadot v2, v4, v5, i4; vfwmadot v6, v4, v5\n"
        "vpack.vv v8, v4, v5, 0; vsetvl t0, zero, zero\n"
        "addi a0, a0, -1; bnez a0, 1b; ret\n"
        ".size kernel, . - kernel\n.option pop");
"""
THREADS = """#include <pthread.h>
void kernel(long steps);
static void *work(void *unused) { kernel(100000); return 0; }
int main(void) {
    pthread_t threads[20];
    for (int i = 0; i < 20; i++) pthread_create(&threads[i], 0, work, 0);
    for (int i = 0; i < 20; i++) pthread_join(threads[i], 0);
}"""

HEADERS = "".join(f"#include <{name}.h>\n" for name in """assert dlfcn errno fcntl
    pthread signal spawn stdio stdlib string sys/eventfd sys/mman sys/resource sys/shm
    sys/wait unistd""".split())


def program_of(folder, body, before="", name="guest", link="-static"):
    return guest(folder, f"{HEADERS}{KERNEL}{before}\n"
                 f"int main(int argc, char **argv) {{ {body} }}", name=name, link=link)


def profiled(*command, json=None, cpu="spacemit-a100"):
    return [QEMU, "-L", "/usr/riscv64-linux-gnu", "-cpu", cpu, "-plugin",
            f"{PLUGIN},json={json}" if json else PLUGIN, *command]


def packs_by_function(path):
    return {f["name"]: f["packs"] for f in json.loads(path.read_text())["functions"]
            if f["packs"]}


def packs_in_tables(text):
    """Each table's title, and the steps of the kernel in it."""
    return [(title, int(packs)) for title, packs in re.findall(
        r"^(Profile.*):$(?s:.*?)^ +\d+ +\d+ +(\d+) .*\(total\)$", text, re.MULTILINE)]


def check_kernel(path, calls, steps, file):
    profile = json.loads(path.read_text())
    n = calls * steps
    [kernel] = [f for f in profile["functions"] if f["name"] == "kernel"]
    assert kernel == {
        "name": "kernel", "file": str(file), "matrix": 3 * n, "packs": n,
        "macs": n * (8 * 16 * 8 + 8 * 32 * 8 + 8 * 8 * 8),
        "vector": 2 * n + calls, "scalar": 3 * n + calls,
        "matrix_share": pytest.approx(3 * n / (9 * n + 2 * calls)),
        "mnemonics": {"smt.vmadot": 2 * n, "smt.vfwmadot": n, "smt.vpack.vv": n}}
    assert profile["total"]["matrix"] == 3 * n


def test_threads_in_a_shared_library(tmp_path):
    library = guest(tmp_path, KERNEL, name="libk é.so", link="-shared")
    program = guest(tmp_path, THREADS, library, link="-pie")
    run(ROOT / "scripts/run", "--json", "a, b.json", program, cwd=tmp_path)
    check_kernel(tmp_path / "a, b.json", 20, 100000, library)


def test_table(tmp_path):
    done = run(ROOT / "scripts/run", "--cpu", "spacemit-a60", "--profile",
               ROOT / "examples/q4-matmul.c")
    steps = 16 * 256 * 64 // (4 * 8 * 4)
    assert "Profile" not in done.stdout
    assert re.search(rf" {steps} +{16 * 256 * 64} +0 .*%  block_dots in q4-matmul\n"
                     rf" +smt.vmadot: {steps}\n", done.stderr)


def test_an_illegal_probe_did_not_run(tmp_path):
    program = guest(tmp_path, """#include <signal.h>
        #include <ucontext.h>
        static void skip(int number, siginfo_t *info, void *context) {
            ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC] += 4;
        }
        int main(void) {
            struct sigaction action = {.sa_sigaction = skip, .sa_flags = SA_SIGINFO};
            sigaction(SIGILL, &action, 0);
            __asm__("vmadot v2, v4, v5; vfwmadot v2, v4, v5");
        }""")
    run(ROOT / "scripts/run", "--cpu=spacemit-a60", "--json", tmp_path / "p", program)
    total = json.loads((tmp_path / "p").read_text())["total"]
    assert total["mnemonics"] == {"smt.vmadot": 1}


def test_each_process_has_its_own(tmp_path):
    program = guest(tmp_path, KERNEL + """#include <sys/wait.h>
        #include <unistd.h>
        int main(void) {
            kernel(5);
            if (chdir("/") || close(2)) return 1;
            if (fork()) wait(0); else kernel(7);
        }""")
    run(ROOT / "scripts/run", "--json", "p", program, cwd=tmp_path)
    [child] = tmp_path.glob("p.*")
    check_kernel(tmp_path / "p", 1, 5, program)
    check_kernel(child, 1, 7, program)


def test_bare_metal(tmp_path):
    machine = bare_metal(tmp_path, KERNEL + """#include "system/machine.h"
        void hart_main(int hart) { kernel(1000); finish(PASS); }""")
    run(*machine, "-plugin", f"{PLUGIN},elf={machine[-1]},json={tmp_path}/p")
    check_kernel(tmp_path / "p", 1, 1000, machine[-1])


def test_position_independent_program_under_linux(tmp_path):
    program = guest(tmp_path, KERNEL + THREADS, link="-pie")
    run(ROOT / "scripts/boot", "--harts=2", "--json", tmp_path / "p", program)
    functions = json.loads((tmp_path / "p").read_text())["functions"]
    [kernel] = [f for f in functions if f["name"] == "kernel"]
    assert (kernel["matrix"], kernel["packs"]) == (6_000_000, 2_000_000)


@pytest.mark.parametrize("option, message", [
    ("jsn=x", "the options are json=FILE and elf=FILE"),
    (f"elf={ROOT}/LICENSE", "not a readable 64-bit ELF file"),
    ("json=absent/p", "absent/p: No such file or directory"),
])
def test_errors(tmp_path, option, message):
    program = guest(tmp_path, "int main(void) {}")
    assert message in run(QEMU, "-plugin", f"{PLUGIN},{option}", program,
                          cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("cpu, side, forms", [("spacemit-a100", 8, ""),
                                              ("spacemit-a60", 4, r"dot\w* .*i8")])
def test_macs_of_every_form(tmp_path, cpu, side, forms):
    """The tiles are those of docs/instructions.md, with half of a sparse K."""
    cases = [(word, text) for word, text in encodings() if re.search(forms, text)]
    program = guest(tmp_path, "".join(
        f'void form{i}(void) {{ __asm__(".4byte {word}"); }}\n'
        for i, (word, _) in enumerate(cases))
        + "int main(void) { __asm__(\"vsetvli t0, zero, e8, m1\");"
        + "".join(f"form{i}();" for i in range(len(cases))) + "}", "-O0")
    run(*profiled(program, json=tmp_path / "p", cpu=cpu))
    found = {f["name"]: (f["macs"], f["mnemonics"])
             for f in json.loads((tmp_path / "p").read_text())["functions"]}
    for i, (_, text) in enumerate(cases):
        depth = side * {"i8": 2, "i4": 4}.get(text[-2:], "pack" not in text)
        assert found[f"form{i}"] == (side * depth * side, {text.split()[0]: 1}), text


def test_scalar_floats_are_not_vectors(tmp_path):
    program = guest(tmp_path, """__attribute__((noinline)) void mixed(void) {
            __asm__ volatile("vsetivli zero, 1, e32, m1; flw ft0, 0(sp);"
                "fadd.s ft0, ft0, ft0; vfadd.vf v1, v2, ft0; vle32.v v1, (sp)");
        }
        int main(void) { mixed(); }""")
    run(*profiled(program, json=tmp_path / "p"))
    [mixed] = [f for f in json.loads((tmp_path / "p").read_text())["functions"]
               if f["name"] == "mixed"]
    assert (mixed["vector"], mixed["scalar"]) == (3, 3)


def stop_when_ready(command, number):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          cwd=command[-1].parent) as qemu:
        try:
            assert qemu.stdout.read(1) == b"R"
            qemu.send_signal(number)
            return qemu.wait(60)
        finally:
            qemu.kill()


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "PIPE", "ALRM", "USR1", "QUIT"])
def test_killed_in_user_mode(tmp_path, name):
    number = signal.Signals[f"SIG{name}"]
    program = program_of(tmp_path, 'kernel(5); write(1, "R", 1); pause();')
    # A shell has its background jobs ignore some of these.
    command = ["env", "--default-signal", *profiled(program, json="p")]
    assert stop_when_ready(command, number) == -number
    check_kernel(tmp_path / "p", 1, 5, program)


def test_killed_by_its_own_handler(tmp_path):
    program = program_of(
        tmp_path, "signal(SIGTERM, again); raise(SIGTERM);",
        "void again(int n) { kernel(5); signal(n, SIG_DFL); raise(n); }")
    run(*profiled(program, json=tmp_path / "p"), status=-signal.SIGTERM)
    check_kernel(tmp_path / "p", 1, 5, program)


def test_an_ignored_signal_stays_ignored(tmp_path):
    program = program_of(tmp_path, """raise(SIGHUP);
        execl("/bin/sh", "sh", "-c", "kill -HUP $$; exit 7", NULL);""")
    run("nohup", *profiled(program), status=7)


@pytest.mark.parametrize("name, status", [("INT", 0), ("TERM", 0),
                                          ("QUIT", -signal.SIGQUIT)])
def test_killed_in_system_mode(tmp_path, name, status):
    *machine, kernel, program = bare_metal(tmp_path, KERNEL + """
        void hart_main(int hart) {
            kernel(5);
            *(volatile char *)0x10000000 = 'R';
            for (;;) __asm__ volatile("wfi");
        }""")
    command = ["env", "--default-signal", *machine, "-serial", "stdio", "-plugin",
               f"{PLUGIN},elf={program},json=p", kernel, program]
    assert stop_when_ready(command, signal.Signals[f"SIG{name}"]) == status
    check_kernel(tmp_path / "p", 1, 5, program)


OWN_FILE = 'int own = open("own", O_WRONLY | O_CREAT, 0600); assert(own >= 0);'
DESCRIPTOR_GAMES = {
    "nothing": "",
    "closefrom": "closefrom(3);",
    "close each": "for (int i = 0; i < 256; i++) close(i);",
    "close all": "closefrom(0);",
    "replace stderr": f"closefrom(3); {OWN_FILE} assert(dup2(own, 2) == 2);",
    "open all": f"closefrom(2); {OWN_FILE} while (dup(own) >= 0);",
    "replace all": f"""{OWN_FILE} int refused = 0;
        for (int i = 0; i < 256; i++) refused += dup2(own, i) != i;
        assert(refused <= 1);""",
    "replace each in turn": f"""{OWN_FILE} assert(dup2(own, 2) == 2);
        for (int i = 255; i > own; i--) assert(dup2(own, i) == i && !close(i));""",
}


@pytest.mark.parametrize("game", DESCRIPTOR_GAMES)
def test_descriptors(tmp_path, game):
    # The library's symbols are first needed after the game.
    library = guest(tmp_path, KERNEL, "-nostartfiles", name="k.so", link="-shared")
    program = guest(tmp_path, f"""{HEADERS} void kernel(long);
        int main(void) {{ {DESCRIPTOR_GAMES[game]} kernel(5); }}""",
                    library, link="-pie")
    limited = ["prlimit", "--nofile=256"]
    table = run(*limited, *profiled(program), cwd=tmp_path).stderr
    assert packs_in_tables(table) == [(f"Profile of {program}", 5)]
    run(*limited, *profiled(program, json="p"), cwd=tmp_path)
    check_kernel(tmp_path / "p", 1, 5, library)
    assert not any(file.read_text() for file in tmp_path.glob("own"))


def test_closefrom_leaves_no_trace_of_a_descriptor(tmp_path):
    """QEMU converts what is read from an eventfd, and the pipe is none."""
    program = program_of(tmp_path, """
        int ends[2], first = eventfd(0, 0);
        closefrom(first);
        assert(!pipe(ends) && ends[0] == first && write(ends[1], "a", 1) == 1);
        char got;
        return read(first, &got, 1) != 1 || got != 'a';""")
    run(QEMU, program)
    run(*profiled(program))


def test_unwritable_profile(tmp_path):
    program = program_of(tmp_path, 'closefrom(0); unlink("d/p"); rmdir("d");')
    (tmp_path / "d").mkdir()
    for path, cause in ("d/p", "No such file"), ("/dev/full", "No space left"):
        done = run(*profiled(program, json=path), cwd=tmp_path, status=1)
        assert re.search(f"cannot write .*{path}: {cause}", done.stderr)
    for redirection in "2>/dev/full", "2>&-":
        run("sh", "-c", f'"$@" {redirection}', "sh", *profiled(program), status=1,
            cwd=tmp_path)


def test_unwritable_profile_in_system_mode(tmp_path):
    machine = bare_metal(tmp_path, """#include "system/machine.h"
        void hart_main(int hart) { finish(PASS); }""")
    done = run(*machine, "-plugin", f"{PLUGIN},json=/dev/full", status=1)
    assert "cannot write /dev/full: No space left" in done.stderr


def library_of(folder, function):
    return guest(folder, KERNEL.replace("kernel", function), name=f"{function}.so",
                 link="-shared")


@pytest.mark.parametrize("replace", ["mv", "cp"])
def test_replaced_library(tmp_path, replace):
    library_of(tmp_path, "older").rename(tmp_path / "lib.so")
    library_of(tmp_path, "newer")
    program = program_of(tmp_path, f"""
        void *first = call("older", 3);
        assert(!system("{replace} newer.so lib.so"));
        assert(call("newer", 4) == first);""", """
        void *call(const char *name, long steps) {
            void *library = dlopen("./lib.so", RTLD_NOW);
            void (*function)(long) = dlsym(library, name);
            function(steps);
            dlclose(library);
            return function;
        }""", link="-pie")
    run(*profiled(program, json="p"), cwd=tmp_path)
    assert packs_by_function(tmp_path / "p") == {"older": 3, "newer": 4}


def test_names_follow_mappings(tmp_path):
    one, two = (library_of(tmp_path, name) for name in ("one", "two"))
    [address] = re.findall(r"(\w+) T one", run("riscv64-linux-gnu-nm", one).stdout)
    program = program_of(tmp_path, f"""
        enum {{ SIZE = 1 << 16, RX = PROT_READ | PROT_EXEC }};
        #define CALL(base, steps) ((void (*)(long))(base + 0x{address}))(steps)
        static char code[SIZE];
        char *here = mmap(0, 2 * SIZE, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        char *there = here + SIZE;
        int one = open("{one}", O_RDONLY), two = open("{two}", O_RDONLY);
        mmap(here, SIZE, RX, MAP_PRIVATE | MAP_FIXED, one, 0);
        CALL(here, 1);
        mmap(here, SIZE, PROT_READ, MAP_PRIVATE | MAP_FIXED, two, 0);
        mprotect(here, SIZE, RX);
        CALL(here, 10);
        mremap(here, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, there);
        CALL(there, 100);
        munmap(there, SIZE);
        int shared = shmget(IPC_PRIVATE, SIZE, 0700);
        assert(shmat(shared, there, SHM_EXEC) == there);
        shmctl(shared, IPC_RMID, 0);
        read(two, there, SIZE);
        CALL(there, 1000);""")
    run(*profiled(program, json=tmp_path / "p"))
    assert packs_by_function(tmp_path / "p") == {"one": 1, "two": 110, None: 1000}


def test_work_is_linear_in_mappings(tmp_path):
    """The guest asks the kernel how much its process has read."""
    program = program_of(tmp_path, """
        long bytes;
        for (int i = 0; i < 1000; i++) {
            int *code = mmap(0, 8192, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            mprotect(code + 1024, 4096, 0);
            *code = 0x8067; /* ret */
            ((void (*)(void))code)();
        }
        assert(fscanf(fopen("/proc/self/io", "r"), "rchar: %ld", &bytes) == 1);
        return bytes > 1000 * 1000;""")
    run(*profiled(program))


def test_many_threads_do_not_flush_the_code(tmp_path):
    """After each flush, busy threads starve those that wait to translate."""
    program = program_of(tmp_path, """
        pthread_t threads[300];
        pthread_barrier_init(&all, 0, 300);
        for (int i = 0; i < 300; i++) pthread_create(&threads[i], 0, work, 0);
        for (int i = 0; i < 300; i++) pthread_join(threads[i], 0);""", """
        pthread_barrier_t all;
        void *work(void *unused) { kernel(7); pthread_barrier_wait(&all); }""")
    log = run(*profiled("-d", "trace:tb_flush", program, json=tmp_path / "p")).stderr
    check_kernel(tmp_path / "p", 300, 7, program)
    # For the second thread, for more room, and at the exit.
    assert 1 <= log.count("tb_flush") <= 3


def test_threads_that_exit_at_once(tmp_path):
    program = program_of(tmp_path, """
        pthread_t thread;
        kernel(5);
        pthread_barrier_init(&all, 0, 8);
        for (int i = 1; i < 8; i++) pthread_create(&thread, 0, leave, 0);
        leave(0);""", """
        pthread_barrier_t all;
        void *leave(void *unused) { pthread_barrier_wait(&all); _exit(0); }""")
    assert packs_in_tables(run(*profiled(program)).stderr) == [
        (f"Profile of {program}", 5)]


@pytest.mark.parametrize("call", [
    'execl("/bin/true", "true", NULL)', 'execl("script", "script", NULL)',
    'fexecve(open("/bin/true", O_RDONLY), argv, environ)'])
def test_exec_of_a_host_program(tmp_path, call):
    for name, text, mode in [("script", "#! /bin/sh -e\n", 0o755), ("data", "", 0o644),
                             ("text", "true\n", 0o755), ("orphan", "#!/absent", 0o755)]:
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(mode)
    program = program_of(tmp_path, f"""
        kernel(2);
        for (char **name = (char *[]){{"absent", "data", "text", "orphan", ".", 0}};
             *name; name++) execl(*name, *name, NULL);
        kernel(3);
        {call};
        return 9;""")
    assert packs_in_tables(run(*profiled(program), cwd=tmp_path).stderr) == [
        (f"Profile of {program}", 5)]
    run(*profiled(program, json="p"), cwd=tmp_path)
    assert packs_by_function(tmp_path / "p") == {"kernel": 5}


def test_exec_that_fails_unforeseen(tmp_path):
    program = program_of(tmp_path, """
        kernel(2);
        if (fork()) wait(0); else kernel(10);
        execl("/bin/true", memset(calloc(1, 1 << 20), 'x', 1 << 19), NULL);
        assert(errno == E2BIG);
        kernel(3);""")
    tables = packs_in_tables(run(*profiled(program)).stderr)
    assert [packs for _, packs in tables] == [10, 3, 2, 3]
    run(*profiled(program, json="p"), cwd=tmp_path)
    [child] = tmp_path.glob("p.*")
    assert packs_by_function(tmp_path / "p") == {"kernel": 5}
    assert packs_by_function(child) == {"kernel": 13}


def test_each_program_has_its_own(tmp_path):
    """The first execs an emulator, whose program forks and spawns."""
    second = program_of(tmp_path, """
        pid_t spawned;
        kernel(2);
        assert(!posix_spawn(&spawned, "/bin/true", 0, 0, argv, environ));
        wait(0);
        if (!fork()) return kernel(3), 0;
        printf("%d %d", getpid(), wait(0));""", name="second")
    first = program_of(tmp_path, """
        kernel(1);
        setenv("QEMU_FIRST_CWD", getcwd(0, 0), 1);
        setenv("QEMU_EXEC_DEPTH", "1", 1);
        chdir("elsewhere");
        execv(argv[1], argv + 1);""", name="first")
    (tmp_path / "elsewhere").mkdir()
    pid, child = run(*profiled("./first", *profiled(second, json="p"), json="p"),
                     cwd=tmp_path).stdout.split()
    assert {file.name: (json.loads(file.read_text())["program"],
                        packs_by_function(file)["kernel"])
            for file in tmp_path.rglob("p*")} == {
        "p": (str(first), 1), f"p.{pid}.1": (str(second), 2),
        f"p.{child}": (str(second), 3)}
    done = run(*profiled(first, *profiled(second)), cwd=tmp_path)
    pid, child = done.stdout.split()
    assert packs_in_tables(done.stderr) == [
        (f"Profile of {first}", 1), (f"Profile of {second}, process {child}", 3),
        (f"Profile of {second}, process {pid}", 2)]


@pytest.mark.parametrize("age, names", [(0, [""]), (1 << 32, ["", "-2"])])
def test_a_process_id_that_was_used_before(tmp_path, age, names):
    """A report is replaced only if it is older than this run."""
    program = program_of(tmp_path, f"""
        char name[32];
        if (fork()) return printf("%d", wait(0)) < 0;
        sprintf(name, "p.%d", getpid());
        futimens(creat(name, 0600), (struct timespec[]){{{{0}}, {{{age}}}}});
        kernel(5);""", "#include <sys/stat.h>")
    pid = run(*profiled(program, json="p"), cwd=tmp_path).stdout
    files = sorted(tmp_path.glob("p.*"))
    assert [file.name for file in files] == [f"p.{pid}{name}" for name in names]
    check_kernel(files[-1], 1, 5, program)
