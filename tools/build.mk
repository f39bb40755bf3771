# Builds and runs the examples and tests. The top Makefile calls it, from the top folder.

# ---- Search paths: the toolkit on the PATH first, then an installed one, then .deps. Tests inherit them.

DEPS := $(CURDIR)/.deps
export PATH := $(PATH)$(if $(CUDA_HOME),:$(CUDA_HOME)/bin):/usr/local/cuda/bin:$(DEPS)/cuda/bin
NVCC := $(shell PATH='$(PATH)' command -v nvcc)
CUDA_INCLUDE := $(abspath $(dir $(filter %/cuda_runtime.h,$(if $(NVCC),$(shell $(NVCC) -M -x cu /dev/null)))))
CUDA_LIB := $(if $(CUDA_INCLUDE),$(abspath $(CUDA_INCLUDE)/../lib))
join_paths = $(subst $() ,:,$(strip $1))

INCLUDES := $(filter-out /usr/include,$(CUDA_INCLUDE)) \
  $(wildcard $(addprefix $(CUDA_INCLUDE)/,../../../nvvm/include ../../../extras/CUPTI/include)) \
  $(DEPS)/cuda/include $(DEPS)/debian/usr/include
LIBRARIES := $(CUDA_LIB) $(DEPS)/cuda/lib $(DEPS)/debian/usr/lib/$(shell $(CC) -print-multiarch)
export C_INCLUDE_PATH := $(call join_paths,$(INCLUDES) $(C_INCLUDE_PATH))
export CPLUS_INCLUDE_PATH := $(call join_paths,$(INCLUDES) $(CPLUS_INCLUDE_PATH))
export LIBRARY_PATH := $(call join_paths,$(LIBRARIES) $(CUDA_LIB)/stubs $(LIBRARY_PATH))
export LD_LIBRARY_PATH := $(call join_paths,$(LIBRARIES) $(LD_LIBRARY_PATH))
export CUDA_LIB

FETCH := tools/fetch.sh
fetch-%:
	@$(FETCH) $*

# ---- Compilers. Tests that compile use the same commands.

comma := ,
# NVCC_CCBIN is nvcc's own setting for its host compiler.
export BUILD := $(CURDIR)/build$(if $(NVCC_CCBIN),/$(notdir $(NVCC_CCBIN)))$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
SANITIZERS := $(if $(SANITIZE),-g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
WERROR := yes
WARNINGS := -Wall -Wextra -Wshadow -Wconversion $(if $(WERROR),-Werror)
# To users the kit is a system header, and silent. Here its own warnings count.
INCLUDE := -I$(CURDIR)/include -DCUVET_SHOW_WARNINGS_
export C := $(CC) -std=gnu11 $(INCLUDE) $(WARNINGS) -Wpedantic $(SANITIZERS)
export CXX11 := $(CXX) -xc++ -std=c++11 $(INCLUDE) $(WARNINGS) -Wpedantic $(SANITIZERS)
export CU := $(NVCC) -x cu $(INCLUDE) $(if $(WERROR),-Werror all-warnings) -Wno-deprecated-gpu-targets \
  $(addprefix -Xcompiler=,$(WARNINGS) -Wno-sign-conversion)

# For files that use Criterion. It cannot start under TSan, which gets the programs that tests run.
export CRITERION := -Wno-pedantic -fno-sanitize=thread

# Machine code for this GPU, where there is one, since an older driver cannot compile newer PTX.
ask_driver = $(shell timeout -s KILL 30 nvidia-smi $1 2>/dev/null)
HAS_GPU := $(filter GPU,$(call ask_driver,-L))
ARCH ?= $(if $(HAS_GPU),native,sm_75)
IS_HOPPER := $(if $(HAS_GPU),$(filter 9.0,$(call ask_driver,-i 0 --query-gpu=compute_cap --format=csv$(comma)noheader)))
BACK_END := $(if $(HAS_GPU),gpu,stand_in)

KIT := $(shell find include -name '*.h') tools/build.mk
.SECONDEXPANSION:
.DELETE_ON_ERROR:
build = @mkdir -p $(@D); echo "building $(@:$(CURDIR)/%=%)";

# ---- The two back ends. A program for the stand-in carries its PTX as text, and links its runtime.

export STAND_IN_LIB := $(BUILD)/stand_in/lib
STAND_IN_FILES := $(addprefix $(STAND_IN_LIB)/,libcuda.so.1 libcudart_static.a libcudart.so)
STAND_IN_C := $(CC) -std=gnu11 -O2 -g -fPIC -D_GNU_SOURCE $(WARNINGS) -Wno-sign-conversion
# Its folder comes first, so that its runtime takes the place of the real one.
export LINK_STAND_IN := -L$(STAND_IN_LIB) -Xlinker --no-as-needed -l:libcuda.so.1 -Xlinker -rpath=$(STAND_IN_LIB)
export FOR_STAND_IN := -arch=compute_80 -code=compute_80 -Xfatbin -compress=false $(LINK_STAND_IN)
# With -rdc, nvlink needs machine code. Without it, the device link only takes time.
for.stand_in = $(FOR_STAND_IN) $(if $(findstring rdc,$*),-code=sm_80,-nodlink)
for.gpu := -arch=$(ARCH)

$(STAND_IN_LIB)/libcuda.so.1: $(filter-out %/runtime.c,$(wildcard tests/stand_in/*.[ch]))
	$(build) $(STAND_IN_C) -shared -Wl,-soname,$(@F),-Bsymbolic $(filter %.c,$^) -o $@ -lm -ldl -pthread \
	  -DREAL_RUNTIME='"$(firstword $(wildcard $(CUDA_LIB)/libcudart.so.*) libcudart.so)"'
$(STAND_IN_LIB)/libcudart_static.a: tests/stand_in/runtime.c $(wildcard tests/stand_in/*.h)
	$(build) $(STAND_IN_C) -fvisibility=hidden -c $< -o $(@D)/runtime.o && $(AR) rcs $@ $(@D)/runtime.o
$(STAND_IN_LIB)/libcudart.so: tests/stand_in/runtime.c $(STAND_IN_LIB)/libcuda.so.1
	$(build) $(STAND_IN_C) -shared -Wl,-soname,libcudart_stand_in.so $< $(LINK_STAND_IN) -o $@ && ln -sf $(@F) $(@D)/libcudart_stand_in.so

# ---- Examples

KERNEL_EXAMPLES := server guard bounds trap trap-ndebug watch launch
HOST_EXAMPLES := $(addprefix $(BUILD)/examples/,libraries explain)
examples.stand_in := $(addprefix $(BUILD)/stand_in/examples/,$(KERNEL_EXAMPLES))
examples.gpu := $(addprefix $(BUILD)/gpu/examples/,$(KERNEL_EXAMPLES) wgmma)

demo: $(examples.$(BACK_END)) $(HOST_EXAMPLES)
	@examples/demo.sh $(BUILD) $(BACK_END)

$(BUILD)/examples/%: examples/%.c $(KIT)
	$(build) $(C) -O2 $< -o $@ -Wl,--as-needed -lcublas -lcurand -lcudart
$(BUILD)/stand_in/examples/%: examples/$$(subst -ndebug,,$$*).cu $(KIT) | $(STAND_IN_FILES)
	$(build) $(CU) $(if $(findstring -ndebug,$*),-DNDEBUG) $< $(for.stand_in) -o $@
$(BUILD)/gpu/examples/%: examples/$$(subst -ndebug,,$$*).cu $(KIT)
	$(build) $(CU) $(if $(findstring -ndebug,$*),-DNDEBUG) $< $(for.gpu) -o $@
$(BUILD)/gpu/examples/wgmma: examples/wgmma.cu examples/wgmma.cuh $(KIT)
	$(build) $(CU) -gencode arch=compute_90a,code=sm_90a -DCUVET_CALL_FREE $< -o $@

# ---- Test programs. NAME.LANGUAGE.VARIANT is built from tests/programs/NAME.*

HOST_PROGRAMS := $(foreach name,asserts checks reports,$(foreach language,c cxx cu,$(name).$(language))) \
  asserts.c.ndebug asserts.cxx.ndebug asserts.cu.ndebug checks.c.ndebug checks.cxx.ndebug \
  bounds.cxx bounds.cxx.ndebug compare.c compare.cxx harm.c driver_log.c guards.cxx guards.cxx.ndebug guards.cxx.fast forms.cxx
DEVICE_PROGRAMS := bounds.cu bounds.cu.call_free bounds.cu.rdc compare.cu kernels.cu kernels.cu.call_free kernels.cu.rdc \
  guards.cu guards.cu.fast guards.cu.rdc forms.cu device_record.cu device_record.cu.rdc hints.cu launches.cu
programs.gpu := $(addprefix $(BUILD)/gpu/programs/,$(DEVICE_PROGRAMS))
programs.stand_in := $(addprefix $(BUILD)/stand_in/programs/,$(DEVICE_PROGRAMS) instructions.cu runtime.c runtime.cxx)

flags.ndebug := -DNDEBUG
flags.call_free := -DCUVET_CALL_FREE
flags.rdc := -rdc=true
flags.fast = $(if $(filter cu,$(call part,2)),--use_fast_math -Xcompiler=-ffast-math,-ffast-math)
command.c := $(C) -O2 -pthread
command.cxx := $(CXX11) -O2 -pthread
command.cu := $(CU)
extra.checks := -lcudart
extra.compare := -O0 -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__ # as PyTorch builds
# The driver is not instrumented, but it writes through libc functions that ASan intercepts.
extra.driver_log := $(if $(SANITIZE),,-fsanitize=address) -lcuda -lcudart
extra.forms := -O0
extra.runtime := -ldl
extra.launches := tests/programs/other_kernels.cu
extra.device_record := tests/programs/other_kernels.cu
extra.kernels := tests/programs/other_kernels.cu
part = $(word $1,$(subst ., ,$*))
PROGRAM_SOURCES = $$(wildcard tests/programs/$$(call part,1).c*) $(wildcard tests/programs/*.h) \
  tests/programs/other_kernels.cu $(KIT)
build_program = $(build) $(command.$(call part,2)) $(flags.$(call part,3)) $< $(extra.$(call part,1)) -o $@

$(BUILD)/programs/%: $(PROGRAM_SOURCES)
	$(build_program) $(if $(filter cu,$(call part,2)),$(for.gpu) -nodlink)
$(BUILD)/gpu/programs/%: $(PROGRAM_SOURCES)
	$(build_program) $(for.gpu) $(if $(wildcard $(addsuffix /cublas_v2.h,$(INCLUDES))),-DWITH_CUBLAS -lcublas)
$(BUILD)/stand_in/programs/%: $(PROGRAM_SOURCES) | $(STAND_IN_FILES)
	$(build_program) $(if $(filter cu,$(call part,2)),$(for.stand_in) -DUSE_EMULATOR -DWITH_CUBLAS,$(LINK_STAND_IN) -lcudart_static)
$(examples.stand_in) $(programs.stand_in): $(STAND_IN_LIB)/libcudart_static.a

# ---- The Criterion suite

SUITE := $(patsubst tests/suite/%.c,$(BUILD)/suite/%.o,$(wildcard tests/suite/*.c))

$(BUILD)/suite/%.o: tests/suite/%.c $(wildcard tests/suite/*.h) $(KIT)
	$(build) $(C) $(CRITERION) -Wno-conversion -D_GNU_SOURCE -c $< -o $@
$(BUILD)/suite/run: $(SUITE)
	$(build) $(C) $(CRITERION) $^ -o $@ -lcriterion -ldl

test: $(programs.stand_in) $(examples.stand_in) $(addprefix $(BUILD)/programs/,$(HOST_PROGRAMS)) $(HOST_EXAMPLES) \
    $(BUILD)/suite/run
	@tools/run_suite.sh '$(FILTER)'

test-device: $(addprefix $(BUILD)/stand_in/programs/,$(DEVICE_PROGRAMS)) $(examples.stand_in) $(BUILD)/suite/run
	@tools/run_suite.sh 'device/*'

test-gpu: $(BUILD)/suite/run $(programs.gpu) $(examples.gpu)
	@BACK_END=gpu tools/run_suite.sh 'device/*'

# ---- The report on a GPU. Each form of check is an object of its own, from SOURCE.FORM.MODE.

FORMS.kernels := none trap native printf assert cmp msg assert.call_free cmp.call_free
FORMS.indexing := none trap native assert index flag guard message
FORMS.serving := $(FORMS.indexing)
FORMS.coalesced := $(FORMS.indexing)
timed = $(foreach source,kernels indexing serving coalesced,$(FORMS.$(source):%=$(BUILD)/$1/timed/$(source).%.o))
report.gpu := $(if $(IS_HOPPER),-gencode=arch=compute_90a$(comma)code=sm_90a -DFOR_HOPPER,$(for.gpu))
report.stand_in := $(FOR_STAND_IN) -DREHEARSAL

$(BUILD)/lines.h:
	$(build) seq -f 'OWN_LINE(%g)' 0 99 >$@
$(BUILD)/$(BACK_END)/timed/%.o: tests/bench/$$(call part,1).cu $(wildcard tests/bench/*.h) $(BUILD)/lines.h $(KIT)
	$(build) $(NVCC) -Iinclude -I$(BUILD) -diag-suppress=177 $(report.$(BACK_END)) -DFORM_$(call part,2) $(flags.$(call part,3)) -c $< -o $@
$(BUILD)/$(BACK_END)/timing: tests/bench/timing.cu $(call timed,$(BACK_END))
	$(build) $(NVCC) -O2 $(report.$(BACK_END)) $(filter %.cu %.o,$^) -o $@
$(BUILD)/$(BACK_END)/questions: tests/programs/questions.cu $(wildcard tests/programs/*.h) $(KIT)
	$(build) $(CU) $(report.$(BACK_END)) $< -o $@ -ldl
$(addprefix $(BUILD)/stand_in/,timing questions): $(STAND_IN_LIB)/libcudart_static.a | $(STAND_IN_FILES)

report-questions: $(BUILD)/$(BACK_END)/questions
report-tests: $(programs.$(BACK_END)) $(examples.$(BACK_END))
report-suite: $(BUILD)/suite/run
report-times: $(BUILD)/$(BACK_END)/timing
gpu-report:
	+@tools/gpu_report.sh $(BACK_END)

# ---- Scripts

test-matrix: $(BUILD)/suite/run $(STAND_IN_FILES)
	@tools/matrix.sh
test-report:
	+@tests/check_gpu_report.sh
lint: $(BUILD)/lines.h
	@tools/lint.sh
bench:
	@tests/bench/run.py $(PARTS)
tables:
	@tools/tables/generate.py $(addprefix -I,$(HEADERS))

.PHONY: demo test test-device test-gpu test-matrix lint bench tables
.PHONY: gpu-report report-questions report-tests report-suite report-times test-report
