target_sources(test_support PRIVATE robustness/seeds.c)
target_link_options(robustness_allocation_test PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup)
set_property(TEST robustness_locale robustness_round_trip APPEND PROPERTY ENVIRONMENT
             LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_LIST_DIR}/glibc.supp:print_suppressions=0)
