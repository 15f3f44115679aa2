# Run by build.sh, once for each BUILD.

objects_of = $(patsubst %.cc,$(WORK)/$(BUILD)/%.o,\
  $(filter-out %Test.cc %Main.cc %.refused.cc %/GlobalNew.cc,$(wildcard $(1))))

LIBRARY := $(call objects_of,src/*/*.cc src/collector/*/*.cc)
TEST_TYPES := $(call objects_of,models/harness/types/*.cc)
COLLECTOR := $(call objects_of,fuzz/*.cc models/generator/*.cc models/harness/*.cc \
  models/program/*.cc models/reference/*.cc models/runner/*.cc models/scheduler/*.cc)
ALLOCATOR := $(call objects_of,fuzz/allocator/*.cc models/allocator/*.cc)

# fmt is compiled in: the system's is built for another standard library, and is absent at run time.
FLAGS := -std=c++20 -Isrc -I. -DFMT_HEADER_ONLY -DMEMORY_CHECKED=$(if $(filter checked,$(BUILD)),1,0)

# As in fuzz/BUILD.
SEEN_CONSTANTS := $(foreach width,4 8,-Wl,--wrap=__sanitizer_cov_trace_const_cmp$(width))

# The model's own branches should not guide the fuzzer.
$(COLLECTOR): FLAGS += -fno-sanitize=fuzzer-no-link

all: $(OUT)/collector_$(BUILD) $(OUT)/allocator_$(BUILD)

# An archive, so that only what the target uses is linked.
$(WORK)/$(BUILD)/all.a: $(LIBRARY) $(TEST_TYPES) $(COLLECTOR) $(ALLOCATOR)
	rm -f $@ && ar qcs $@ $(filter-out %Fuzz.o,$^)

$(OUT)/collector_$(BUILD): $(WORK)/$(BUILD)/fuzz/CollectorFuzz.o $(WORK)/$(BUILD)/all.a
	$(CXX) $(CXXFLAGS) $^ $(LIB_FUZZING_ENGINE) $(SEEN_CONSTANTS) -pthread -o $@

$(OUT)/allocator_$(BUILD): $(WORK)/$(BUILD)/fuzz/allocator/AllocatorFuzz.o $(WORK)/$(BUILD)/all.a
	$(CXX) $(CXXFLAGS) $^ $(LIB_FUZZING_ENGINE) -pthread -o $@

$(WORK)/$(BUILD)/%.o: %.cc
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(FLAGS) -MMD -c $< -o $@

-include $(patsubst %.o,%.d,$(LIBRARY) $(TEST_TYPES) $(COLLECTOR) $(ALLOCATOR))
