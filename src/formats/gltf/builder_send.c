/* Lays a finished builder out as a .glb or a .gltf file. */
#include "formats/gltf/builder.h"

#include "formats/gltf/base64.h"

static const char zeros[4] = {0};

/* Copies a part's items into the array that is open in the head. */
static void join(pf_gltf_builder *builder, const pf_gltf_part *part)
{
    pf_text_bytes(&builder->head.text, part->text.bytes, part->text.size);
    builder->head.json.has_items = true;
}

/* Returns the place in the head at which buffer 0 takes its URI. */
static size_t join_buffers(pf_gltf_builder *builder)
{
    pf_json_begin(&builder->head.json, "buffers", '[');
    pf_json_put_double(&builder->buffer.json, "byteLength", (double)builder->size);
    size_t uri_place = builder->head.text.size + builder->buffer.text.size;
    pf_json_end(&builder->buffer.json, '}');
    join(builder, &builder->buffer);
    join(builder, &builder->stand_ins);
    pf_json_end(&builder->head.json, ']');
    return uri_place;
}

static void join_sections(pf_gltf_builder *builder)
{
    for (int i = 0; i < PF_GLTF_SECTION_COUNT; i++) {
        if (builder->sections[i].count == 0)
            continue;
        pf_json_begin(&builder->head.json, pf_gltf_section_names[i], '[');
        join(builder, &builder->sections[i]);
        pf_json_end(&builder->head.json, ']');
    }
}

static void send_uri(const pf_gltf_builder *builder, pf_text *out)
{
    pf_text_add(out, ", \"uri\": \"data:application/octet-stream;base64,");
    pf_base64_encoder encoder = {.out = out};
    for (int i = 0; i < builder->pieces.count; i++) {
        pf_gltf_bytes piece = builder->pieces.items[i];
        pf_base64_add(&encoder, piece.start, piece.size);
        pf_base64_add(&encoder, zeros, pf_gltf_padding(piece.size));
    }
    pf_base64_finish(&encoder);
    pf_text_add(out, "\"");
}

static pf_status send_binary(const pf_gltf_builder *builder, pf_text *out, pf_error *error)
{
    const pf_text *json = &builder->head.text;
    size_t json_size = json->size + pf_gltf_padding(json->size);
    size_t total = PF_GLB_HEADER_BYTES + PF_GLB_CHUNK_HEADER_BYTES + json_size +
                   (builder->size > 0 ? PF_GLB_CHUNK_HEADER_BYTES + builder->size : 0);
    if (total > UINT32_MAX)
        return pf_fail(error, PF_LIMIT, "a .glb file cannot hold more than 4 GiB");

    uint32_t header[] = {PF_GLB_MAGIC, 2, (uint32_t)total, (uint32_t)json_size, PF_GLB_JSON_CHUNK};
    pf_text_bytes(out, header, sizeof header);
    pf_text_bytes(out, json->bytes, json->size);
    pf_text_bytes(out, "   ", json_size - json->size);
    uint32_t chunk_header[] = {(uint32_t)builder->size, PF_GLB_BINARY_CHUNK};
    if (builder->size > 0)
        pf_text_bytes(out, chunk_header, sizeof chunk_header);
    for (int i = 0; i < builder->pieces.count; i++) {
        pf_gltf_bytes piece = builder->pieces.items[i];
        pf_text_bytes(out, piece.start, piece.size);
        pf_text_bytes(out, zeros, pf_gltf_padding(piece.size));
    }
    return PF_OK;
}

static pf_status check_parts(pf_gltf_builder *builder, pf_error *error)
{
    pf_status status = pf_text_flush(&builder->head.text, error);
    for (int i = 0; i < PF_GLTF_SECTION_COUNT && status == PF_OK; i++)
        status = pf_text_flush(&builder->sections[i].text, error);
    bool lost =
        builder->out_of_memory || builder->buffer.text.failure || builder->stand_ins.text.failure;
    return status == PF_OK && lost ? pf_fail_memory(error) : status;
}

pf_status pf_gltf_builder_send(pf_gltf_builder *builder, bool binary, pf_text *out, pf_error *error)
{
    pf_text *json = &builder->head.text;
    join_sections(builder);
    size_t uri_place = builder->size > 0 ? join_buffers(builder) : 0;
    pf_json_end(&builder->head.json, '}');
    pf_text_add(json, "\n");
    pf_status status = check_parts(builder, error);
    if (status != PF_OK)
        return status;
    if (binary)
        return send_binary(builder, out, error);
    pf_text_bytes(out, json->bytes, uri_place);
    if (builder->size > 0)
        send_uri(builder, out);
    pf_text_bytes(out, json->bytes + uri_place, json->size - uri_place);
    return PF_OK;
}
