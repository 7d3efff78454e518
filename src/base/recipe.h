/* A record of what something was derived from, to tell whether it must be derived again. */
#ifndef PF_BASE_RECIPE_H
#define PF_BASE_RECIPE_H

#include <stdbool.h>
#include <stddef.h>

/* A shared object. The add functions accept NULL, and remember running out of memory. */
typedef struct pf_recipe pf_recipe;

pf_recipe *pf_recipe_create(void);
void pf_recipe_add_number(pf_recipe *recipe, double number);
void pf_recipe_add_floats(pf_recipe *recipe, const float *values, int count);

/* A shared object or NULL, by identity. Holding it keeps its address from being used again. */
void pf_recipe_add_object(pf_recipe *recipe, const void *object);

/* False if either is NULL or ran out of memory. */
bool pf_recipe_same(const pf_recipe *recipe, const pf_recipe *other);

#endif
