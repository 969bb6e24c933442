#include "model/code/listing.h"

#include "model/range.h"
#include "program/instructions.h"
#include "program/loops/operations.h"
#include "program/named.h"

/* The first row at or after address. */
static guint32 row_from(const GArray *rows, guint64 address)
{
    guint32 low = 0, high = rows->len;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (g_array_index(rows, GmsListingRow, middle).address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A sample is the address of an instruction, one of those that start in its range. */
static void add_location(GArray *rows, gboolean disassembled, const GmsTally *tally, guint32 id)
{
    const GmsLocation *location = &tally->profile->locations[id];
    GmsAmount amount = tally->locations[id];
    guint32 first = row_from(rows, location->start), end = row_from(rows, location->end);

    if (!disassembled && first == end) {
        GmsListingRow row = {.address = location->address,
                             .mnemonic = "",
                             .operands = "",
                             .callee = GMS_NONE,
                             .target = GMS_NONE};
        g_array_insert_val(rows, first, row);
        end++;
    } else if (first == end) {
        first -= first > 0;
        end = first + 1;
    }
    for (guint32 i = first; i < end; i++) {
        GmsListingRow *row = &g_array_index(rows, GmsListingRow, i);

        row->samples += amount.samples / (end - first);
        row->cost += amount.cost / (end - first);
        if (end - first == 1)
            gms_range_add_location(&row->range, tally, id);
    }
}

static void add_places(GmsListing *listing, GmsProgram *program)
{
    g_autofree guint64 *addresses = g_new(guint64, listing->n_rows + 1);

    for (guint32 i = 0; i < listing->n_rows; i++)
        addresses[i] = listing->rows[i].address;
    g_autoptr(GmsFrames) frames = gms_program_locate(program, addresses, listing->n_rows, NULL);
    for (guint32 i = 0; i < listing->n_rows; i++) {
        listing->rows[i].place = frames->frames[frames->first[i]].place;
        listing->hottest_cost = MAX(listing->hottest_cost, listing->rows[i].cost);
    }
}

static void find_targets(GArray *rows, const GArray *instructions, GmsArch arch)
{
    for (guint i = 0; i < rows->len; i++) {
        const GmsInstruction *instruction = &g_array_index(instructions, GmsInstruction, i);
        GmsOperation operation = gms_instruction_classify(arch, instruction);
        gboolean jumps = operation == GMS_OPERATION_JUMP || operation == GMS_OPERATION_BRANCH;
        guint64 address = jumps ? gms_instruction_jump_target(arch, instruction) : 0;
        guint32 row = address ? row_from(rows, address) : rows->len;

        g_array_index(rows, GmsListingRow, i).target =
            row < rows->len && g_array_index(rows, GmsListingRow, row).address == address
                ? row
                : GMS_NONE;
    }
}

GmsListing *gms_listing_new(const GmsTally *tally, guint32 function)
{
    guint32 local = 0;
    const GmsModule *module = gms_profile_module_of(tally->profile, function, &local);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(GmsListingRow));
    GmsListing *listing = g_new0(GmsListing, 1);
    gboolean has_addresses = !gms_program_is_named(module->program);

    listing->instructions = gms_program_disassemble(module->program, local);
    listing->disassembled = listing->instructions && listing->instructions->len > 0;
    for (guint i = 0; listing->disassembled && i < listing->instructions->len; i++) {
        const GmsInstruction *instruction =
            &g_array_index(listing->instructions, GmsInstruction, i);
        GmsListingRow row = {.address = instruction->address,
                             .mnemonic = instruction->mnemonic,
                             .operands = instruction->operands,
                             .callee = instruction->callee == GMS_NONE
                                           ? GMS_NONE
                                           : module->first_function + instruction->callee};
        g_array_append_val(rows, row);
    }
    if (listing->disassembled)
        find_targets(rows, listing->instructions, gms_program_get_info(module->program)->arch);
    for (guint32 l = 0; has_addresses && l < tally->profile->n_locations; l++)
        if (tally->profile->locations[l].function == function && tally->locations[l].cost > 0)
            add_location(rows, listing->disassembled, tally, l);
    listing->n_rows = rows->len;
    listing->rows = (GmsListingRow *)(void *)g_array_free(rows, FALSE);
    add_places(listing, module->program);
    return listing;
}

void gms_listing_free(GmsListing *listing)
{
    g_clear_pointer(&listing->instructions, g_array_unref);
    g_free(listing->rows);
    g_free(listing);
}
