#include "formats/gltf/builder.h"

#include <json.h>
#include <stdlib.h>
#include <string.h>

const char *const pf_gltf_section_names[] = {"scenes",     "nodes",     "skins",      "meshes",
                                             "materials",  "textures",  "samplers",   "images",
                                             "animations", "accessors", "bufferViews"};

void *pf_gltf_builder_alloc(pf_gltf_builder *builder, size_t count, size_t size)
{
    if (!builder->scratch)
        builder->scratch = pf_shared_create(0);
    void *memory = builder->scratch ? pf_shared_alloc(builder->scratch, count, size) : NULL;
    builder->out_of_memory |= !memory;
    return memory;
}

pf_text *pf_gltf_item(pf_gltf_builder *builder, pf_gltf_section section)
{
    pf_text_add(&builder->sections[section], builder->counts[section]++ ? ",\n" : "\n");
    return &builder->sections[section];
}

void pf_gltf_next(pf_text *text)
{
    if (text->size > 0 && !strchr("[{", text->bytes[text->size - 1]))
        pf_text_add(text, ",");
}

void pf_gltf_key(pf_text *text, const char *key)
{
    pf_gltf_next(text);
    pf_text_quote(text, key);
    pf_text_add(text, ":");
}

void pf_gltf_put_int(pf_text *text, const char *key, int value)
{
    pf_gltf_key(text, key);
    pf_text_format(text, "%d", value);
}

void pf_gltf_put_string(pf_text *text, const char *key, const char *value)
{
    if (!value)
        return;
    pf_gltf_key(text, key);
    pf_text_quote(text, value);
}

void pf_gltf_put_floats(pf_text *text, const char *key, const float *values, int count)
{
    pf_gltf_key(text, key);
    pf_text_add(text, "[");
    pf_text_floats(text, values, count, ",");
    pf_text_add(text, "]");
}

void pf_gltf_copy_json(pf_gltf_builder *builder, pf_text *text, json_object *value)
{
    size_t length;
    const char *json = json_object_to_json_string_length(
        value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    if (json)
        pf_text_bytes(text, json, length);
    builder->out_of_memory |= !json;
}

void pf_gltf_add_asset(pf_gltf_builder *builder)
{
    pf_text_add(&builder->head,
                "\"asset\":{\"version\":\"2.0\",\"generator\":\"Posefield\"},\"scene\":0");
}

void pf_gltf_add_bytes(pf_gltf_builder *builder, const void *bytes, size_t size)
{
    builder->out_of_memory |= !PF_PUSH(builder->pieces, (pf_gltf_bytes){bytes, size});
    builder->size += size + pf_gltf_padding(size);
}

static void put_bounds(pf_text *text, pf_gltf_array array)
{
    const float *numbers = array.numbers;
    float least[3] = {0}, most[3] = {0};
    for (int k = 0; numbers && k < array.width; k++) {
        float low = numbers[k], high = numbers[k];
        for (size_t i = 1; i < (size_t)array.count; i++) {
            low = pf_min(numbers[i * (size_t)array.width + (size_t)k], low);
            high = pf_max(numbers[i * (size_t)array.width + (size_t)k], high);
        }
        least[k] = low;
        most[k] = high;
    }
    pf_gltf_put_floats(text, "min", least, array.width);
    pf_gltf_put_floats(text, "max", most, array.width);
}

int pf_gltf_add_accessor(pf_gltf_builder *builder, pf_gltf_array array)
{
    int type = 0;
    while (pf_gltf_type_widths[type] != array.width)
        type++;
    pf_text *text = pf_gltf_item(builder, PF_GLTF_ACCESSORS);
    pf_text_format(text, "{\"componentType\":%d,\"count\":%d,\"type\":\"%s\"", array.component,
                   array.count, pf_gltf_type_names[type]);
    if (array.numbers) {
        pf_text_format(text, ",\"bufferView\":%d,\"byteOffset\":%zu",
                       builder->counts[PF_GLTF_VIEWS], builder->size - builder->view_start);
        size_t element = (size_t)array.width * pf_gltf_component_size(array.component);
        pf_gltf_add_bytes(builder, array.numbers, (size_t)array.count * element);
    }
    if (array.bounded)
        put_bounds(text, array);
    pf_text_add(text, "}");
    return builder->counts[PF_GLTF_ACCESSORS] - 1;
}

int pf_gltf_close_view(pf_gltf_builder *builder, pf_gltf_view_use use)
{
    size_t last = builder->pieces.count ? builder->pieces.items[builder->pieces.count - 1].size : 0;
    pf_text *text = pf_gltf_item(builder, PF_GLTF_VIEWS);
    pf_text_format(text, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu", builder->view_start,
                   builder->size - pf_gltf_padding(last) - builder->view_start);
    if (use != PF_GLTF_FOR_OTHER)
        pf_gltf_put_int(text, "target", (int)use);
    pf_text_add(text, "}");
    builder->view_start = builder->size;
    return builder->counts[PF_GLTF_VIEWS] - 1;
}

int pf_gltf_add_array(pf_gltf_builder *builder, pf_gltf_array array, pf_gltf_view_use use)
{
    int accessor = pf_gltf_add_accessor(builder, array);
    if (array.numbers)
        pf_gltf_close_view(builder, use);
    return accessor;
}

void pf_gltf_builder_free(pf_gltf_builder *builder)
{
    pf_text_free(&builder->head);
    for (int i = 0; i < PF_GLTF_SECTION_COUNT; i++)
        pf_text_free(&builder->sections[i]);
    pf_text_free(&builder->buffer_members);
    pf_text_free(&builder->other_buffers);
    free(builder->pieces.items);
    pf_shared_release(builder->scratch);
}
