add_executable(fuzz_readers fuzz_readers.cpp)
graintouch_configure(fuzz_readers)
target_link_libraries(fuzz_readers PRIVATE graintouch)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
