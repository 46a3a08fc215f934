# SPDX-License-Identifier: GPL-2.0-or-later
# What the user-mode and the system-mode tests share.

SMT_TARGET := $(SRC_PATH)/target/riscv/smt
SMT_TOOLS := $(SMT_TARGET)/../tools

xsmtvdot.json: $(addprefix $(SMT_TARGET)/decode/,forms.py xsmtvdot.decode)
	$(PYTHON) $< $(SRC_PATH) $@

spacemit-ime.h: $(SMT_TOOLS)/include/make_header.py xsmtvdot.json \
		$(SMT_TOOLS)/include/operands.s
	$(PYTHON) $^ $@

# The CPUs, by the names that the runs use. Most tests run their code only a few
# times, so unless a name ends in -default they do without the warm-up.
smt-cpu = $(SMT_CPU_$(1:%-default=%))$(if $(filter %-default,$1),,$(COMMA)warm-up=off)
SMT_CPU_x60 := spacemit-x60
SMT_CPU_x60-migrate := spacemit-x60,migrate-on-trap=on
SMT_CPU_a100-counters := spacemit-a100,user-counters=on
SMT_CPU_x100-mixed := spacemit-x100,mixed-cores=on
SMT_CPU_a100-mixed := spacemit-a100,mixed-cores=on
SMT_CPU_a60 := spacemit-a60
SMT_CPU_a60-hart4 := spacemit-a60,xsmtvdot=off
SMT_CPU_a60-helpers := spacemit-a60,fast-vector=off
SMT_CPU_x100 := spacemit-x100
SMT_CPU_a100 := spacemit-a100
SMT_CPU_a100-bf16 := spacemit-a100,smt-bf16=on
SMT_CPU_max128 := max
SMT_CPU_max256 := max,vlen=256,elen=64,vext_spec=v1.0
SMT_CPU_max512 := max,vlen=512
SMT_CPU_max1024 := max,vlen=1024,elen=64,vext_spec=v1.0
SMT_CPU_ones128 := max,rvv_ta_all_1s=on,rvv_ma_all_1s=on,rvv_vl_half_avl=on
SMT_CPU_ones256 := $(SMT_CPU_ones128),vlen=256,rvv_vsetvl_x0_vill=on
SMT_CPU_ones1024 := $(SMT_CPU_ones128),vlen=1024
SMT_CPU_rv64-256 := rv64,v=on,vlen=256
$(foreach cpu,a60 a100 max128 ones256,\
	$(eval SMT_CPU_$(cpu)-eager := $(SMT_CPU_$(cpu)),hot-loops=eager))
