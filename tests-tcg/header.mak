# SPDX-License-Identifier: GPL-2.0-or-later
# The assembler header, for the user-mode and the system-mode tests.

SMT_TARGET := $(SRC_PATH)/target/riscv/smt

spacemit-ime.h: $(SMT_TARGET)/include/make_header.py \
		$(SMT_TARGET)/decode/xsmtvdot.decode $(SMT_TARGET)/include/formats.s
	$(PYTHON) $^ $@
