# Each target installs the packages that it lacks. CMake does the building; pass it more in CMAKE_FLAGS.
BUILD ?= build
FUZZ_SECONDS ?= 300
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR ?= Ninja
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)
export ANIMSTEP := $(abspath $(BUILD))/animstep

configure = cmake -S . -B $(1) --log-level=WARNING $(CMAKE_FLAGS)
plain = -DANIMSTEP_TESTS=ON -DCMAKE_BUILD_TYPE=None
clang = $(plain) -DCMAKE_CXX_COMPILER=clang++
# Only the hot units are optimised. The others would take longer to optimise than they take to run.
sanitized = $(clang) -DANIMSTEP_SANITIZE=ON -DANIMSTEP_HOT_FLAGS=-O1
# Each takes up to a minute under the sanitizers, on code that shorter tests reach too.
long_searches = Loops.(StressShrinks|EveryRight|EachClassic)|Mixers.EachWay|FixedStep.(APress|ACap)|HoldsOnAWideRig|997HzOnEveryCorpus
ctest = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: all dev demo test interop sanitize races schemas same-bits package package-test windows arm dist dist-test bench fuzz lint pictures clean
.NOTPARALLEL:

all:
	@scripts/need build
	$(call configure,$(BUILD))
	cmake --build $(BUILD) --target animstep completions

# A file at a time, so that a rebuild after an edit takes seconds.
dev:
	@scripts/need build test
	$(call configure,$(BUILD)-dev) $(plain) -DANIMSTEP_UNITY=OFF -DCMAKE_CXX_FLAGS=-O1
	cmake --build $(BUILD)-dev

demo: all
	@scripts/demo $(BUILD)/animstep $(BUILD)/demo

test:
	@scripts/need build test
	$(call configure,$(BUILD)) -DANIMSTEP_TESTS=ON
	cmake --build $(BUILD)
	$(call ctest,$(BUILD))

interop: all
	@scripts/need interop node
	node --test --test-concurrency=1 tests/interop/*.test.mjs

# One build for the tests, the pinned hashes under a second compiler, and a short run of each fuzzer.
sanitize: all
	@scripts/need test clang
	$(call configure,$(BUILD)-sanitize) $(sanitized) -DANIMSTEP_PROPERTY_CASES=100
	cmake --build $(BUILD)-sanitize
	$(call ctest,$(BUILD)-sanitize) -E '$(long_searches)'
	tests/fuzz/run $(BUILD)/animstep $(BUILD)-sanitize '-seed=1 -runs=1000 -reload=0'

races:
	@scripts/need build test clang
	$(call configure,$(BUILD)-races) $(clang) -DANIMSTEP_RACES=ON
	cmake --build $(BUILD)-races --target animstep
	tests/races/run $(BUILD)-races/animstep

schemas:
	$(call configure,$(BUILD)) -DANIMSTEP_TESTS=ON
	cmake --build $(BUILD) --target animstep_tests
	ANIMSTEP_WRITE_SCHEMA=1 $(BUILD)/tests/animstep_tests --gtest_filter='Settings.TheSchema*'

# The pinned hashes under one compiler and level, such as: make same-bits COMPILER=clang++ LEVEL=O0
COMPILER ?= g++
LEVEL ?= O0
same-bits:
	@scripts/need build test clang
	$(call configure,$(BUILD)-$(COMPILER)-$(LEVEL)) $(plain) -DCMAKE_CXX_COMPILER=$(COMPILER) -DCMAKE_CXX_FLAGS=-$(LEVEL)
	cmake --build $(BUILD)-$(COMPILER)-$(LEVEL) --target same_bits
	$(BUILD)-$(COMPILER)-$(LEVEL)/tests/same_bits

package: all
	@scripts/need package
	cd $(BUILD) && cpack

package-test: package
	tests/consumer/run $(BUILD)

# Programs that need nothing installed. QUICK=1 builds them at -Og, and leaves out the unit tests.
static = $(BUILD)-$(1)$(if $(QUICK),-quick)
# Not -O0, whose many sections take MinGW's archiver minutes.
lightly = -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DCMAKE_CXX_FLAGS=-Og
static-%:
	@scripts/need static $(filter-out linux,$*)
	@scripts/libraries $(BUILD)-libraries
	$(call configure,$(call static,$*)) --toolchain $(CURDIR)/cmake/systems/$*.cmake -DANIMSTEP_TESTS=ON \
	    -DANIMSTEP_LIBRARIES=$(abspath $(BUILD))-libraries $(if $(QUICK),$(lightly))
	cmake --build $(call static,$*) --target animstep

windows: toys = toy-windows toy-player
windows: $(if $(QUICK),,test)
windows arm: %: all static-%
	@scripts/need nodejs
	cmake --build $(call static,$@) --target same_bits $(toys) $(if $(QUICK),,animstep_tests)
	tests/systems/run $@ $(call static,$@) $(if $(QUICK),quick,full)

dist: static-linux static-arm static-windows
	scripts/dist $(BUILD)/dist $(BUILD)-libraries $(foreach system,linux arm windows,$(call static,$(system)))

dist-test: dist
	@scripts/need dist
	tests/dist/run $(BUILD)/dist

bench: all
	@scripts/need bench node
	$(call configure,$(BUILD)) -DANIMSTEP_BENCHMARKS=ON
	cmake --build $(BUILD) --target animstep_bench write_workloads
	node bench/compare.mjs $(BUILD) $(ONLY)

# Comparisons guide a long search, but would slow the tests, so this has a build of its own.
fuzz: all
	@scripts/need test clang
	$(call configure,$(BUILD)-fuzz) $(sanitized) -DANIMSTEP_COLD_FLAGS=-O1 -DANIMSTEP_TRACE_COMPARISONS=ON
	cmake --build $(BUILD)-fuzz --target fuzzer
	tests/fuzz/run $(BUILD)/animstep $(BUILD)-fuzz -max_total_time=$(FUZZ_SECONDS) $(ONLY)

lint:
	@scripts/need build test bench clang lint node
	$(call configure,$(BUILD)-lint) $(clang) -DANIMSTEP_BENCHMARKS=ON
	scripts/lint $(BUILD)-lint $(JOBS)

pictures: demo
	cp $(BUILD)/demo/walk.png $(BUILD)/demo/limp.png $(BUILD)/demo/clocks.png $(BUILD)/demo/slash.gif docs/pictures/
	$(BUILD)/animstep check fixtures/machines/knight.yaml --image docs/pictures/machine.png || [ $$? = 1 ]
	@scripts/need interop node
	node docs/pictures/page.mjs $(BUILD)/demo/review.html docs/pictures/review.png

clean:
	rm -rf $(BUILD) $(BUILD)-*
