target_sources(test_support PRIVATE robustness/seeds.c)
target_link_options(robustness_allocation_test PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup)
