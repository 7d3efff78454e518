#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* digits x 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

enum {
    EXACT_POWERS = 22
};

static const double powers_of_ten[EXACT_POWERS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double shifted(double value, int exponent)
{
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

/* Two exact operands round once, so correctly. The rest goes to strtod without a decimal point,
 * which is all that a locale changes. */
static double decimal_value(decimal number)
{
    if (number.digits < (UINT64_C(1) << 53) && abs(number.exponent) <= EXACT_POWERS)
        return shifted((double)(int64_t)number.digits, number.exponent);
    char text[48];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)number.digits, number.exponent);
    return strtod(text, NULL);
}

static bool is_digit(const char *text, const char *end)
{
    return text < end && (unsigned)(*text - '0') < 10;
}

static const char *scan_digits(const char *text, const char *end, bool fraction, decimal *number)
{
    for (; is_digit(text, end); text++) {
        bool fits = number->digits < UINT64_C(1000000000000000000);
        if (fits)
            number->digits = number->digits * 10 + (uint64_t)(*text - '0');
        number->exponent += !fits - fraction;
    }
    return text;
}

static const char *scan_sign(const char *text, const char *end, bool *negative)
{
    *negative = text < end && *text == '-';
    return text + (*negative || (text < end && *text == '+'));
}

static const char *scan_exponent(const char *text, const char *end, decimal *number)
{
    if (text == end || (*text | 0x20) != 'e')
        return text;
    bool negative;
    const char *digit = scan_sign(text + 1, end, &negative);
    if (!is_digit(digit, end))
        return text;
    int exponent = 0;
    for (; is_digit(digit, end); digit++)
        if (exponent < 100000)
            exponent = exponent * 10 + (*digit - '0');
    number->exponent += negative ? -exponent : exponent;
    return digit;
}

const char *pf_number_scan(const char *text, const char *end, double *value)
{
    bool negative;
    text = scan_sign(text, end, &negative);
    if (!is_digit(text, end) && !(text < end && *text == '.' && is_digit(text + 1, end)))
        return NULL;
    decimal number = {0, 0};
    text = scan_digits(text, end, false, &number);
    if (text < end && *text == '.')
        text = scan_digits(text + 1, end, true, &number);
    text = scan_exponent(text, end, &number);
    double magnitude = decimal_value(number);
    if (!isfinite(magnitude))
        return NULL;
    *value = negative ? -magnitude : magnitude;
    return text;
}

bool pf_number_parse(const char *text, double *value)
{
    const char *end = text + strlen(text);
    return pf_number_scan(text, end, value) == end;
}

static decimal round_to(double magnitude, int digits)
{
    /* log10(2) gives the leading digit's place, or one below it. */
    int exponent = (int)floor(ilogb(magnitude) * 0.30102999566398120) - digits + 1;
    if (digits <= 15 && abs(exponent) < EXACT_POWERS) {
        exponent += shifted(magnitude, -exponent) >= powers_of_ten[digits];
        return (decimal){(uint64_t)llrint(shifted(magnitude, -exponent)), exponent};
    }
    char text[48];
    snprintf(text, sizeof text, "%.*e", digits - 1, magnitude);
    decimal number = {0, 1 - digits};
    const char *letter = text;
    for (; *letter != 'e'; letter++)
        if (is_digit(letter, letter + 1))
            number.digits = number.digits * 10 + (uint64_t)(*letter - '0');
    number.exponent += (int)strtol(letter + 1, NULL, 10);
    return number;
}

static pf_number_text spell(bool negative, decimal number)
{
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    char reversed[20];
    int count = 0;
    for (; number.digits; number.digits /= 10)
        reversed[count++] = (char)('0' + number.digits % 10);
    int leading = count + number.exponent - 1;
    int power = leading < -6 || leading > 15 ? leading : 0;
    int last = number.exponent - power;
    pf_number_text out = {"-", negative};
    for (int place = leading > power ? leading - power : 0; place >= last || place >= 0; place--) {
        if (place == -1)
            out.text[out.length++] = '.';
        bool stored = place >= last && place - last < count;
        out.text[out.length++] = (char)(stored ? reversed[place - last] : '0');
    }
    if (power)
        out.length += snprintf(out.text + out.length, 6, "e%d", power % 1000);
    return out;
}

static pf_number_text spell_special(double value)
{
    if (value == 0)
        return (pf_number_text){"0", 1};
    if (isnan(value))
        return (pf_number_text){"nan", 3};
    return value > 0 ? (pf_number_text){"inf", 3} : (pf_number_text){"-inf", 4};
}

static pf_number_text spell_exactly(double value, bool single)
{
    if (value == 0 || !isfinite(value))
        return spell_special(value);
    double magnitude = fabs(value);
    for (int digits = single ? 6 : 15;; digits++) {
        decimal number = round_to(magnitude, digits);
        double back = decimal_value(number);
        if (digits == 17 || (single ? (double)(float)back : back) == magnitude)
            return spell(value < 0, number);
    }
}

/* The fewest digits that are nearer to this float than to any other. A float scaled to nine or ten
 * digits is all but exact in a double, so no reading back is needed. Zero if it is out of range. */
static decimal shorten(float magnitude)
{
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int binary_exponent = (int)(bits >> 23) - 127;
    if (binary_exponent < -40 || binary_exponent > 23)
        return (decimal){0, 0};
    int shift = 8 - ((binary_exponent + 4096) * 1233 / 4096 - 1233); /* log10(2) is 1233 / 4096 */
    float below;
    bits--;
    memcpy(&below, &bits, sizeof below);
    double scaled = (double)magnitude * powers_of_ten[shift];
    double room = (double)(magnitude - below) * powers_of_ten[shift] * 0.4999;
    decimal best = {(uint64_t)(int64_t)(scaled + 0.5), -shift};
    for (int dropped = 1; dropped <= 4; dropped++) {
        int64_t digits = (int64_t)(scaled / powers_of_ten[dropped] + 0.5);
        bool fits = fabs((double)digits * powers_of_ten[dropped] - scaled) < room;
        best.digits = fits ? (uint64_t)digits : best.digits;
        best.exponent = fits ? dropped - shift : best.exponent;
    }
    return best;
}

pf_number_text pf_float_text(float value)
{
    decimal number = shorten(fabsf(value));
    return number.digits ? spell(value < 0, number) : spell_exactly(value, true);
}

pf_number_text pf_double_text(double value)
{
    return spell_exactly(value, false);
}

pf_number_text pf_rounded_text(double value, int digits)
{
    if (value == 0 || !isfinite(value))
        return spell_special(value);
    return spell(value < 0, round_to(fabs(value), digits));
}
