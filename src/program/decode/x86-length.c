#include "program/decode/x86-length.h"

#define MAX_PREFIXES 14

/* What follows each opcode, sixteen opcodes to a row:
 *   .  nothing                    m  a ModRM operand
 *   b  one byte                   B  ModRM and one byte
 *   z  two or four bytes          Z  ModRM and two or four bytes
 *   w  two bytes                  t  as B in TEST, and as m in the rest of its group
 *   e  three bytes                T  as Z in TEST, and as m in the rest of its group
 *   v  two, four or eight bytes   D  ModRM and four bytes
 *   a  an address                 f  a far pointer
 * The byte is a prefix where it says p. */
static const char one_byte_operands[] = "mmmmbz..mmmmbz.."
                                        "mmmmbz..mmmmbz.."
                                        "mmmmbzp.mmmmbzp."
                                        "mmmmbzp.mmmmbzp."
                                        "................"
                                        "................"
                                        "..mmppppzZbB...."
                                        "bbbbbbbbbbbbbbbb"
                                        "BZBBmmmmmmmmmmmm"
                                        "..........f....."
                                        "aaaa....bz......"
                                        "bbbbbbbbvvvvvvvv"
                                        "BBw.mmBZe.w..b.."
                                        "mmmmbb..mmmmmmmm"
                                        "bbbbbbbbzzfb...."
                                        "p.pp..tT......mm";

/* The same for the opcodes that follow 0F. */
static const char two_byte_operands[] = "mmmm.........m.B"
                                        "mmmmmmmmmmmmmmmm"
                                        "mmmm....mmmmmmmm"
                                        "........m.B....."
                                        "mmmmmmmmmmmmmmmm"
                                        "mmmmmmmmmmmmmmmm"
                                        "mmmmmmmmmmmmmmmm"
                                        "BBBBmmm.mmmmmmmm"
                                        "zzzzzzzzzzzzzzzz"
                                        "mmmmmmmmmmmmmmmm"
                                        "...mBmmm...mBmmm"
                                        "mmmmmmmmmmBmmmmm"
                                        "mmBmBBBm........"
                                        "mmmmmmmmmmmmmmmm"
                                        "mmmmmmmmmmmmmmmm"
                                        "mmmmmmmmmmmmmmmm";

typedef struct {
    const guint8 *at;
    gboolean is_64_bit;
    gboolean has_short_operand, has_wide_operand, has_short_address;
} Decoder;

static void skip_prefixes(Decoder *decoder)
{
    for (guint i = 0; i < MAX_PREFIXES; i++, decoder->at++) {
        guint8 byte = *decoder->at;
        gboolean is_rex = decoder->is_64_bit && byte >> 4 == 4;
        if (!is_rex && one_byte_operands[byte] != 'p')
            return;
        decoder->has_wide_operand = is_rex && (byte & 8);
        decoder->has_short_operand |= byte == 0x66;
        decoder->has_short_address |= byte == 0x67;
    }
}

/* Steps over a VEX, EVEX or XOP prefix of size bytes, and over the opcode. */
static char skip_vector_opcode(Decoder *decoder, guint size, guint map)
{
    guint8 opcode = decoder->at[size];

    decoder->at += size + 1;
    if (map == 1)
        return two_byte_operands[opcode];
    return map == 3 || map == 8 ? 'B' : map == 10 ? 'D' : 'm';
}

/* Returns the letter for its operands. */
static char skip_opcode(Decoder *decoder)
{
    guint8 first = decoder->at[0], second = decoder->at[1];
    /* In 32-bit code these prefixes are also old instructions, whose operand is in memory. */
    gboolean may_be_vector = decoder->is_64_bit || second >= 0xc0;

    if (first == 0x0f) {
        decoder->at += second == 0x38 || second == 0x3a ? 3 : 2;
        return two_byte_operands[second];
    }
    if (first == 0xc5 && may_be_vector)
        return skip_vector_opcode(decoder, 2, 1);
    if ((first == 0xc4 && may_be_vector) || (first == 0x8f && (second & 0x1f) >= 8))
        return skip_vector_opcode(decoder, 3, second & 0x1f);
    if (first == 0x62 && may_be_vector)
        return skip_vector_opcode(decoder, 4, second & 7);
    decoder->at++;
    return one_byte_operands[first];
}

static guint measure_modrm(const Decoder *decoder)
{
    guint mode = decoder->at[0] >> 6, base = decoder->at[0] & 7;

    if (mode == 3)
        return 1;
    if (decoder->has_short_address && !decoder->is_64_bit)
        return 1 + (mode == 0 && base == 6 ? 2 : mode);
    gboolean has_index = base == 4;
    if (has_index)
        base = decoder->at[1] & 7;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

static guint measure_operands(const Decoder *decoder, char letter)
{
    guint word = decoder->has_short_operand && !decoder->has_wide_operand ? 2 : 4;
    gboolean is_test = (decoder->at[0] & 0x30) == 0;

    switch (letter) {
    case 'm':
        return measure_modrm(decoder);
    case 'B':
        return measure_modrm(decoder) + 1;
    case 'Z':
        return measure_modrm(decoder) + word;
    case 'D':
        return measure_modrm(decoder) + 4;
    case 't':
        return measure_modrm(decoder) + (is_test ? 1 : 0);
    case 'T':
        return measure_modrm(decoder) + (is_test ? word : 0);
    case 'b':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'z':
        return word;
    case 'v':
        return decoder->has_wide_operand ? 8 : word;
    case 'a':
        return (decoder->is_64_bit ? 8 : 4) >> decoder->has_short_address;
    case 'f':
        return word + 2;
    default:
        return 0;
    }
}

static GmsX86Kind classify(const guint8 *opcode)
{
    switch (opcode[0]) {
    case 0xc2: /* ret */
    case 0xc3:
    case 0xe9: /* jmp */
    case 0xeb:
        return GMS_X86_LEAVES;
    case 0xff: /* jmp through a pointer, among others */
        return (opcode[1] & 0x38) == 0x20 ? GMS_X86_LEAVES : GMS_X86_PLAIN;
    case 0x90: /* nop */
    case 0xcc: /* int3 */
        return GMS_X86_FILLER;
    case 0x0f: /* the longer forms of nop */
        return opcode[1] == 0x1f ? GMS_X86_FILLER : GMS_X86_PLAIN;
    default:
        return GMS_X86_PLAIN;
    }
}

guint gms_x86_measure(const guint8 *code, gboolean is_64_bit, GmsX86Kind *kind)
{
    Decoder decoder = {.at = code, .is_64_bit = is_64_bit};

    skip_prefixes(&decoder);
    *kind = classify(decoder.at);
    char letter = skip_opcode(&decoder);
    return decoder.at - code + measure_operands(&decoder, letter);
}
