#include "engine/txn/plant.h"

#include <string.h>

static const struct {
  const char *name, *description;
} plants[PLANT_COUNT] = {{"none", "no fault"},
#define X(constant, name, description) {name, description},
                         PLANTS(X)
#undef X
};

const char *plant_name(Plant plant) { return plants[plant].name; }
const char *plant_description(Plant plant) { return plants[plant].description; }

Plant plant_named(const char *name) {
  Plant plant = PLANT_NONE;
  while (plant < PLANT_COUNT && strcmp(plants[plant].name, name) != 0)
    plant++;
  return plant;
}
