#include "present/charts/theme.h"

#include <math.h>

#define STRONGEST_HEAT 0.5

#define RGB(hex)                                                                                   \
    {                                                                                              \
        ((hex) >> 16) / 255.0, (((hex) >> 8) & 0xff) / 255.0, ((hex)&0xff) / 255.0                 \
    }

/* The series avoid setting red against green, and neighbours alternate between dark and light, so
 * that they stay apart for colour-blind readers and in grey print. */

const Theme theme_light = {
    .background = RGB(0xffffff),
    .panel = RGB(0xf4f5f7),
    .text = RGB(0x22262b),
    .dim_text = RGB(0x5f6770),
    .grid = RGB(0xe2e5e9),
    .other = RGB(0xb4bac2),
    .waiting = RGB(0xe6dcc3),
    .heat = RGB(0xf57c1f),
    .series = {RGB(0x1c64b8), RGB(0xf0a32b), RGB(0x0f8a72), RGB(0xe892bd), RGB(0x5b3fa0),
               RGB(0x6dbfee), RGB(0xc04a12), RGB(0xc3c44e), RGB(0x7c2d4e)},
};

const Theme theme_dark = {
    .background = RGB(0x1e1e1e),
    .panel = RGB(0x303236),
    .text = RGB(0xeceef0),
    .dim_text = RGB(0xa3aab3),
    .grid = RGB(0x383b40),
    .other = RGB(0x6b727b),
    .waiting = RGB(0x5a523c),
    .heat = RGB(0xc2570f),
    .series = {RGB(0x3f88dd), RGB(0xf4b249), RGB(0x1fa287), RGB(0xf0a6cb), RGB(0x8a6fd4),
               RGB(0x8dd0f5), RGB(0xd9652c), RGB(0xd0d166), RGB(0xb4577e)},
};

Colour theme_series(const Theme *theme, ColourIndex index)
{
    if (index == COLOUR_WAITING)
        return theme->waiting;
    return index == COLOUR_OTHER ? theme->other : theme->series[index];
}

Colour theme_heat(const Theme *theme, double heat)
{
    return colour_blend(theme->panel, theme->heat, STRONGEST_HEAT * sqrt(heat));
}

Colour colour_blend(Colour from, Colour to, double part)
{
    return (Colour){from.red + (to.red - from.red) * part,
                    from.green + (to.green - from.green) * part,
                    from.blue + (to.blue - from.blue) * part};
}

Colour colour_for_text_on(Colour background)
{
    double brightness = 0.299 * background.red + 0.587 * background.green + 0.114 * background.blue;
    return brightness > 0.55 ? (Colour){0.08, 0.08, 0.1} : (Colour){1, 1, 1};
}
