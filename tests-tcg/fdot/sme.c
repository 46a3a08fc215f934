/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the cases as instructions, in an AArch64 guest. */

#include <setjmp.h>
#include <signal.h>
#include <sys/prctl.h>

#include "runner.h"
#include "user/check.h"

#define AS_CODE(operands) "fdot " operands "\nret\n"

extern const uint64_t codes[];
__asm__(".text\n.balign 8\ncodes:\n" FORMS(AS_CODE));

void set_vector_bytes(int bytes)
{
    enum { SME_SET_VL = 63 };

    CHECK(prctl(SME_SET_VL, bytes) == bytes, "no such length");
}

/* clang-format off */
#define FOR_ALL_STATE(access)                                                  \
    "mov x13, %[z]\n"                                                          \
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,"   \
    "24,25,26,27,28,29,30,31\n"                                                \
    access " z\\n, [x13]\n"                                                    \
    "add x13, x13, 256\n"                                                      \
    ".endr\n"                                                                  \
    "mov w12, 0\n"                                                             \
    "1:" access " za[w12, 0], [x13]\n"                                         \
    "add x13, x13, 256\n"                                                      \
    "add w12, w12, 1\n"                                                        \
    "cmp w12, %w[bytes]\n"                                                     \
    "b.ne 1b\n"

uint64_t execute(int number, const Form *form, Sme *sme)
{
    uint64_t fpsr;

    __asm__ volatile(
        "smstart\n"
        FOR_ALL_STATE("ldr")
        "ldp w8, w9, [%[w]]\n"
        "ldp w10, w11, [%[w], 8]\n"
        "msr fpmr, %[fpmr]\n"
        "msr fpcr, %[fpcr]\n"
        "msr fpsr, xzr\n"
        "blr %[code]\n"
        "mrs %[fpsr], fpsr\n"
        "msr fpcr, xzr\n"
        FOR_ALL_STATE("str")
        "smstop\n"
        : [fpsr] "=&r"(fpsr)
        : [z] "r"(sme->z), [w] "r"(sme->w), [bytes] "r"(sme->bytes),
          [fpmr] "r"(sme->fpmr), [fpcr] "r"(sme->fpcr), [code] "r"(&codes[number])
        : "x8", "x9", "x10", "x11", "x12", "x13", "x30", "cc", "memory",
          "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10",
          "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20",
          "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
          "v31");
    return fpsr;
}
/* clang-format on */

static sigjmp_buf trapped;

static void on_illegal(int number)
{
    siglongjmp(trapped, 1);
}

/* FDOT needs both streaming mode and ZA. */
static void expect_trap(int number, uint64_t svcr)
{
    if (!sigsetjmp(trapped, 1)) {
        __asm__ volatile("msr svcr, %0\nblr %1\nsmstop"
                         :
                         : "r"(svcr), "r"(&codes[number])
                         : "x30", "memory");
        CHECK(false, "form %d ran with SVCR=%lu", number, svcr);
    }
}

int check_traps(void)
{
    int cases = 0;

    signal(SIGILL, on_illegal);
    for (; cases < 3 * FORM_COUNT; cases++) {
        expect_trap(cases / 3, cases % 3);
    }
    return cases;
}
