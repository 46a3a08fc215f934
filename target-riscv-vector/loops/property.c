/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The CPU property hot-loops. */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "vector/loops/loops.h"

static const char *const names[] = {
    [HOT_LOOPS_OFF] = "off",
    [HOT_LOOPS_ON] = "on",
    [HOT_LOOPS_EAGER] = "eager",
};

static char *get_mode(Object *cpu, Error **errp)
{
    return g_strdup(names[RISCV_CPU(cpu)->cfg.hot_loops]);
}

static void set_mode(Object *cpu, const char *name, Error **errp)
{
    bool on;

    if (g_str_equal(name, names[HOT_LOOPS_EAGER])) {
        RISCV_CPU(cpu)->cfg.hot_loops = HOT_LOOPS_EAGER;
    } else if (qapi_bool_parse("", name, &on, NULL)) {
        RISCV_CPU(cpu)->cfg.hot_loops = on ? HOT_LOOPS_ON : HOT_LOOPS_OFF;
    } else {
        error_setg(errp, "hot-loops is on, off or eager, not '%s'", name);
    }
}

void hot_loops_add_property(Object *cpu)
{
#ifndef RVV_STATIC_EMULATOR
    RISCV_CPU(cpu)->cfg.hot_loops = HOT_LOOPS_ON;
#endif
    object_property_add_str(cpu, "hot-loops", get_mode, set_mode);
    object_property_set_description(
        cpu, "hot-loops",
        "Compile hot loops: on, off, or eager to wait for each at once");
}
